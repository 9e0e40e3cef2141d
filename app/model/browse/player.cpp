#include "model/browse/player.h"

#include "base/messages.h"
#include "texel/parallel.h"

namespace texelview {

using namespace texel;
using namespace std::chrono_literals;

Player::Player(Sequence& sequence, Browser& browser, const EngineHost& engines, Notifier& notifier)
    : sequence_(sequence), browser_(browser), engines_(engines) {
    clock_.setTimerType(Qt::PreciseTimer);
    clock_.setInterval(1);
    connect(&clock_, &QTimer::timeout, this, &Player::tick);
    connect(&reading_, &JobQueue::failed, this, [this, &notifier](const std::exception_ptr& failure) {
        setPlaying(false);
        notifier.handle(failure);
    });
}

void Player::setPlaying(bool isOn) {
    if (isOn == isPlaying() || (isOn && sequence_.count() < 2))
        return;
    if (isOn)
        clock_.start();
    else
        clock_.stop();
    browser_.setPlaying(isOn);
    restart();
    // From the last frame it starts again.
    if (isOn && shown_ == sequence_.count() - 1)
        ready_.push_back(frameAt(-1));
    emit changed();
}

void Player::restart() {
    reading_.cancel();
    ready_.clear();
    showings_.clear();
    shown_ = sequence_.position();
    due_ = Clock::now();
}

Player::Frame Player::frameAt(int index) const {
    Frame frame{index};
    for (const Move& move : index < 0 ? std::vector<Move>() : sequence_.movesTo(index))
        frame.requests.push_back(move.request);
    return frame;
}

void Player::seek(int index) {
    Frame frame = frameAt(std::clamp(index, 0, std::max(sequence_.count() - 1, 0)));
    for (const ImageRequest& request : frame.requests)
        if (const auto image = cache_.find(request))
            frame.images.push_back(*image);
    if (frame.images.empty() || frame.images.size() != frame.requests.size())
        sequence_.goTo(frame.index);
    else if (frame.index != sequence_.position())
        sequence_.arriveAt(frame.index, frame.images);
}

LoadedImage Player::read(const ImageRequest& request, const Engine& engine, const std::stop_token& stop) {
    std::optional<LoadedImage> image = cache_.find(request);
    if (image && image->uploadOn(engine))
        return *image;
    try {
        io::ReadOptions part = request.part();
        part.stop = stop;
        if (!image)
            image = request.source ? loadImage(request.source, part) : loadImage(request.path, part);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        return unreadableImage(request.path, request.part(), messageOf(std::current_exception()));
    }
    if (image->isHeld())
        return *image;
    image->uploaded = {engine, engine.upload(image->file.image)};
    cache_.add(*image);
    return *image;
}

void Player::readAhead() {
    if (reading_.isBusy() || !engines_.engine())
        return;
    // A frame for each core, as far as a quarter of the budget holds them.
    std::size_t bytes = 1;
    for (const Move& move : sequence_.movesTo(0))
        bytes += move.document->image().file.image.bytes();
    const int batch =
        int(std::clamp<std::size_t>(hostBudget().limit() / 8 / bytes, 1, std::min(usableCores(), 16)));
    if (std::ssize(ready_) > batch)
        return;

    std::vector<Frame> frames;
    for (int index = ready_.empty() ? shown_ : ready_.back().index;
         std::ssize(frames) < batch && (loops || index + 1 < sequence_.count());) {
        index = (index + 1) % sequence_.count();
        frames.push_back(frameAt(index));
    }
    if (frames.empty())
        return;
    reading_.start([this, frames, engine = *engines_.engine()](const JobContext& context) mutable {
        parallelFor(int(frames.size()), [&](int i, int) {
            auto& [index, requests, images] = frames[i];
            for (const ImageRequest& request : requests) {
                // Variants share their source.
                const auto twin =
                    std::ranges::find_if(
                        requests, [&](const ImageRequest& other) { return other.readsSameAs(request); }) -
                    requests.begin();
                images.push_back(twin < std::ssize(images) ? images[twin]
                                                           : read(request, engine, context.stop));
            }
        });
        context.deliver([this, frames] { ready_.insert(ready_.end(), frames.begin(), frames.end()); });
    });
}

void Player::tick() {
    if (sequence_.count() < 2)
        return setPlaying(false);
    // The user has gone elsewhere, or has opened or closed an image.
    if (sequence_.position() != shown_ ||
        (!ready_.empty() && ready_[0].requests != frameAt(ready_[0].index).requests))
        restart();
    readAhead();
    if (!ready_.empty() && ready_[0].index < 0)
        ready_.pop_front();
    if (ready_.empty() && !reading_.isBusy())
        return setPlaying(false);
    const Clock::time_point now = Clock::now();
    if (ready_.empty() || now < due_ || !isShown())
        return;

    const Frame frame = std::move(ready_.front());
    ready_.pop_front();
    const auto period = std::chrono::duration_cast<Clock::duration>(1.0s / framesPerSecond);
    // A late frame may be made up for, but not by a rush.
    due_ = std::max(due_, now - period) + period;
    showings_.push_back(now);
    while (showings_.size() > 2 && now - showings_.front() > 1s)
        showings_.pop_front();
    sequence_.arriveAt(frame.index, frame.images);
    shown_ = sequence_.position();
}

double Player::framesShownPerSecond() const {
    return showings_.size() < 3
               ? 0
               : double(showings_.size() - 1) /
                     std::chrono::duration<double>(showings_.back() - showings_.front()).count();
}

} // namespace texelview
