#include "ui/cell/courier.h"

#include <QJsonArray>

namespace texelview {

namespace {

/// So many such packets on their way give 30 frames a second at 20 Mbit/s, with a round trip of 100 ms.
constexpr qsizetype usualBytes = 70'000;
constexpr int mostUnanswered = 5;
/// For a browser nearby.
constexpr qsizetype mostBytes = 1'500'000;

double pixelsOf(const QImage& picture) {
    return double(picture.width()) * picture.height();
}

} // namespace

Courier::Courier(TellPython tell) : tell_(std::move(tell)), packetBytes_(usualBytes) {
    clock_.start();
    later_.setSingleShot(true);
    connect(&later_, &QTimer::timeout, this, &Courier::goOn);
    connect(&resting_, &Activity::ended, this, &Courier::goOn);
    connect(&encoding_, &Activity::ended, this, &Courier::goOn);
    connect(&encoding_, &JobQueue::failed, this, [this](const std::exception_ptr& failure) {
        sheets_ = {};
        emit failed(failure);
    });
}

void Courier::offer(Paint paint, int sheet) {
    next_ = std::move(paint);
    nextSheet_ = sheet;
    resting_.restart();
    goOn();
}

void Courier::acknowledge(int number) {
    const int answered = int(unanswered_.size()) - (number_ - number);
    if (answered <= 0 || number > number_)
        return;
    lastAnswer_ = clock_.elapsed();
    if (const qint64 trip = lastAnswer_ - unanswered_[answered - 1]; trip < 40)
        packetBytes_ = std::min(packetBytes_ * 9 / 8, mostBytes);
    else if (trip > 70)
        packetBytes_ = std::max(packetBytes_ / 2, usualBytes);
    unanswered_.erase(unanswered_.begin(), unanswered_.begin() + answered);
    goOn();
}

void Courier::startOver() {
    encoding_.cancel();
    sheets_ = {};
    unanswered_.clear();
}

qint64 Courier::pause() const {
    const qint64 waited =
        unanswered_.empty() ? 0 : clock_.elapsed() - std::max(unanswered_.front(), lastAnswer_);
    // Ever longer, as Jupyter's server keeps all that is sent to a page that has been closed.
    return waited < 1000 ? 0 : std::max<qint64>(200, waited / 200);
}

bool Courier::maySend() {
    if (unanswered_.size() < mostUnanswered)
        return true;
    if (pause() > 0 && clock_.elapsed() - lastSent_ >= pause()) {
        packetBytes_ = usualBytes;
        return true;
    }
    later_.start(200);
    return false;
}

void Courier::goOn() {
    const bool refines = !sheets_.at(shown_).isExact() && !resting_.isRunning();
    if (encoding_.isRunning() || !(next_ || refines) || !maySend())
        return;
    if (next_) {
        encoding_.add([this, paint = next_, sheet = nextSheet_, old = sheets_.at(nextSheet_).picture,
                       most = packetBytes_](const JobContext& context) {
            const QImage picture = paint();
            const Packet packet = picture == old ? Packet{old, sheet} : firstOf(picture, sheet, most);
            context.deliver([this, packet] { deliver(packet); });
        });
        next_ = nullptr;
        return;
    }
    const auto [picture, top] = sheets_.at(shown_);
    const double fitting = double(packetBytes_) / picture.width() / std::max(bytesPerPixel_.load(), 0.5);
    Packet band{picture, shown_, {}, top, std::clamp(int(fitting), 1, picture.height() - top)};
    encoding_.add([this, band](const JobContext& context) mutable {
        band.file = exactRows(band.picture, band.top, band.rows);
        bytesPerPixel_ = double(band.file.size()) / band.picture.width() / band.rows;
        context.deliver([this, band] { deliver(band); });
    });
}

Courier::Packet Courier::firstOf(const QImage& picture, int sheet, qsizetype most) {
    // A few rows say whether all are worth trying.
    const int rows = std::min(picture.height(), 16);
    bytesPerPixel_ =
        double(exactRows(picture, (picture.height() - rows) / 2, rows).size()) / picture.width() / rows;
    if (bytesPerPixel_ * pixelsOf(picture) <= 2.0 * double(most))
        if (QByteArray file = exactRows(picture, 0, picture.height()); file.size() <= most)
            return {picture, sheet, std::move(file), 0, picture.height()};
    return {picture, sheet, rough_.encode(picture, most)};
}

void Courier::deliver(const Packet& packet) {
    if (packet.file.isEmpty() && packet.sheet == shown_)
        return;
    shown_ = packet.sheet;
    Sheet& sheet = sheets_.at(shown_);
    if (!packet.file.isEmpty())
        sheet = {packet.picture, packet.top + packet.rows};
    unanswered_.push_back(lastSent_ = clock_.elapsed());
    tell_({{"kind", "picture"},
           {"number", ++number_},
           {"sheet", shown_},
           {"size", QJsonArray{sheet.picture.width(), sheet.picture.height()}},
           {"top", packet.top},
           {"rows", packet.rows > 0 ? packet.rows : sheet.picture.height()},
           {"isExact", sheet.isExact()}},
          packet.file);
}

} // namespace texelview
