#pragma once

#include "model/browse/sequence.h"

#include <QObject>
#include <QTimer>

#include <deque>

namespace texelview {

/// Plays a sequence. It shows every frame, so one that is slow to read or draw slows it down.
class Player : public QObject {
    Q_OBJECT

public:
    Player(Sequence& sequence, Browser& browser, const EngineHost& engines, Notifier& notifier);

    bool isPlaying() const { return clock_.isActive(); }
    void setPlaying(bool isOn);
    /// At once, if the frame has been played before and is still in memory.
    void seek(int index);
    /// Over the last second or so; 0 until there is something to go by.
    double framesShownPerSecond() const;

    bool loops = true;
    double framesPerSecond = 24;
    /// Whether the last frame has reached the screen.
    std::function<bool()> isShown = [] { return true; };

signals:
    void changed();

private:
    using Clock = std::chrono::steady_clock;
    struct Frame {
        int index;
        std::vector<ImageRequest> requests;
        std::vector<LoadedImage> images;
    };

    Frame frameAt(int index) const;
    LoadedImage read(const ImageRequest& request, const texel::Engine& engine, const std::stop_token& stop);
    void readAhead();
    void restart();
    void tick();

    Sequence& sequence_;
    Browser& browser_;
    const EngineHost& engines_;
    ImageCache cache_{2048};
    std::deque<Frame> ready_;
    /// Where it has put the sequence, or found it.
    int shown_ = -1;
    Clock::time_point due_;
    std::deque<Clock::time_point> showings_;
    QTimer clock_;
    LatestJob reading_;
};

} // namespace texelview
