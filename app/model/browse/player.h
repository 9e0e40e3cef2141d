#pragma once

#include "model/browse/sequence.h"

namespace texelview {

/// Plays a sequence. It shows every frame, so one that is slow to read or draw slows it down.
class Player : public QObject {
    Q_OBJECT

public:
    Player(Sequence& sequence, Browser& browser, const EngineHost& engines, Notifier& notifier);

    bool isPlaying() const { return isPlaying_; }
    /// Each frame waits until the last has reached it.
    void waitFor(const Activity& screen);
    void setPlaying(bool isOn);
    /// At once, if the frame has been played before and is still in memory.
    void seek(int index);
    /// Over the last second or so; 0 until there is something to go by.
    double framesShownPerSecond() const;

    bool loops = true;
    double framesPerSecond = 24;

signals:
    void changed();

private:
    using Clock = std::chrono::steady_clock;
    struct Place {
        int index;
        std::vector<ImageRequest> requests;
        std::vector<Frame> images;
    };

    Place placeAt(int index) const;
    Frame read(const ImageRequest& request, const texel::Engine& engine, const std::stop_token& stop);
    void readAll(std::vector<Place>& places, bool inOrder, const texel::Engine& engine,
                 const std::stop_token& stop);
    void readAhead();
    void takeRateOfVideo();
    /// For which the frame that is shown stays.
    Clock::duration period() const;
    void restart();
    void wake();
    void advance();

    Sequence& sequence_;
    Browser& browser_;
    const EngineHost& engines_;
    FrameCache cache_{2048};
    std::deque<Place> ready_;
    /// Where it has put the sequence, or found it.
    int shown_ = -1;
    Clock::time_point due_;
    std::deque<Clock::time_point> showings_;
    bool isPlaying_ = false;
    /// The video whose rate it has taken.
    Path paced_;
    Activity screen_;
    QTimer clock_;
    LatestJob reading_;
};

} // namespace texelview
