#pragma once

#include "base/job_queue.h"
#include "ui/cell/cell_message.h"
#include "ui/cell/picture_codec.h"

#include <QElapsedTimer>

namespace texelview {

/// Takes a cell's pictures to the browser, the newest first and no faster than they are shown. One that is
/// too large to go at once goes roughly, and at rest exactly, in bands that a newer one can overtake.
class Courier : public QObject {
    Q_OBJECT

public:
    /// Runs on another thread.
    using Paint = std::function<QImage()>;

    explicit Courier(TellPython tell);

    /// The browser has two sheets, so that flicker need not send its pictures again and again.
    void offer(Paint paint, int sheet);
    /// The browser has shown the packets up to that number.
    void acknowledge(int number);
    /// A browser has come that has nothing yet.
    void startOver();

    /// The milliseconds to leave between messages; 0 while the browser answers. The page may be closed, or
    /// its answers may wait for a kernel that is busy.
    qint64 pause() const;

signals:

    void failed(const std::exception_ptr& failure);

private:
    struct Sheet {
        QImage picture;
        int exactRows = 0;
        bool isExact() const { return exactRows == picture.height(); }
    };
    struct Packet {
        QImage picture;
        int sheet = 0;
        /// Empty where the browser has that picture.
        QByteArray file;
        /// None for a rough one.
        int top = 0;
        int rows = 0;
    };

    void goOn();
    bool maySend();
    Packet firstOf(const QImage& picture, int sheet, qsizetype mostBytes);
    void deliver(const Packet& packet);

    const TellPython tell_;
    Paint next_;
    int nextSheet_ = 0;
    std::array<Sheet, 2> sheets_;
    int shown_ = 0;

    int number_ = 0;
    /// When those that have not been shown were sent, the oldest first.
    std::deque<qint64> unanswered_;
    qint64 lastSent_ = 0;
    qint64 lastAnswer_ = 0;
    qsizetype packetBytes_;
    /// Of the last exact pixels, by which the next are guessed.
    std::atomic<double> bytesPerPixel_ = 0;
    QElapsedTimer clock_;
    QTimer later_;
    Delay resting_{120, [] {}};
    RoughCodec rough_;
    JobQueue encoding_;
};

} // namespace texelview
