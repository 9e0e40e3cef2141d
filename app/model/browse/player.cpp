#include "model/browse/player.h"

#include "base/messages.h"
#include "texel/parallel.h"

namespace texelview {

using namespace texel;
using namespace std::chrono_literals;

Player::Player(Sequence& sequence, Browser& browser, const EngineHost& engines, Notifier& notifier)
    : sequence_(sequence), browser_(browser), engines_(engines) {
    clock_.setTimerType(Qt::PreciseTimer);
    clock_.setSingleShot(true);
    connect(&sequence, &Sequence::changed, this, &Player::wake);
    connect(&sequence, &Sequence::changed, this, &Player::takeRateOfVideo);
    for (const Activity* work : std::initializer_list<Activity*>{&reading_, &screen_})
        connect(work, &Activity::ended, this, &Player::wake);
    connect(&clock_, &QTimer::timeout, this, &Player::advance);
    connect(&reading_, &JobQueue::failed, this, [this, &notifier](const std::exception_ptr& failure) {
        setPlaying(false);
        notifier.handle(failure);
    });
}

void Player::waitFor(const Activity& screen) {
    screen_.include({&screen});
}

void Player::takeRateOfVideo() {
    const Frame* video = sequence_.video();
    if (!video || video->path == paced_)
        return;
    paced_ = video->path;
    framesPerSecond = video->info.video->framesPerSecond;
    emit changed();
}

Player::Clock::duration Player::period() const {
    const Frame* video = sequence_.video();
    // Its frames may each last another time.
    const double share = video && video->metadata.milliseconds
                             ? *video->metadata.milliseconds / 1000 * video->info.video->framesPerSecond
                             : 1;
    return std::chrono::duration_cast<Clock::duration>(1.0s * share / framesPerSecond);
}

void Player::wake() {
    if (isPlaying_)
        clock_.start(0);
}

void Player::setPlaying(bool isOn) {
    if (isOn == isPlaying() || (isOn && sequence_.count() < 2))
        return;
    isPlaying_ = isOn;
    clock_.stop();
    wake();
    browser_.setPlaying(isOn);
    restart();
    // From the last frame it starts again.
    if (isOn && shown_ == sequence_.count() - 1)
        ready_.push_back(placeAt(-1));
    emit changed();
}

void Player::restart() {
    reading_.cancel();
    ready_.clear();
    showings_.clear();
    shown_ = sequence_.position();
    due_ = Clock::now();
}

Player::Place Player::placeAt(int index) const {
    Place frame{index};
    for (const Move& move : index < 0 ? std::vector<Move>() : sequence_.movesTo(index))
        frame.requests.push_back(move.request);
    return frame;
}

void Player::seek(int index) {
    Place frame = placeAt(std::clamp(index, 0, std::max(sequence_.count() - 1, 0)));
    for (const ImageRequest& request : frame.requests)
        if (const auto image = cache_.find(request))
            frame.images.push_back(*image);
    if (frame.images.empty() || frame.images.size() != frame.requests.size())
        sequence_.goTo(frame.index);
    else if (frame.index != sequence_.position())
        sequence_.arriveAt(frame.index, frame.images);
}

Frame Player::read(const ImageRequest& request, const Engine& engine, const std::stop_token& stop) {
    try {
        return cache_.readyOn(engine, request, stop);
    } catch (const std::exception&) {
        if (isA<Cancelled>(std::current_exception()) || isA<DeviceError>(std::current_exception()))
            throw;
        return unreadableFrame(request, messageOf(std::current_exception()));
    }
}

void Player::readAll(std::vector<Place>& places, bool inOrder, const Engine& engine,
                     const std::stop_token& stop) {
    const int count = int(places.size());
    const int tracks = int(places[0].requests.size());
    // Variants share their source.
    const auto twinOf = [](const Place& place, int track) {
        return int(std::ranges::find_if(place.requests,
                                        std::bind_front(&ImageRequest::readsSameAs, &place.requests[track])) -
                   place.requests.begin());
    };
    const auto readOne = [&](Place& place, int track) {
        if (twinOf(place, track) == track)
            place.images[track] = read(place.requests[track], engine, stop);
    };
    for (Place& place : places)
        place.images.resize(tracks);
    parallelFor(inOrder ? tracks : count, [&](int outer, int) {
        for (int inner = 0; inner < (inOrder ? count : tracks); ++inner)
            inOrder ? readOne(places[inner], outer) : readOne(places[outer], inner);
    });
    for (Place& place : places)
        for (int track = 0; track < tracks; ++track)
            place.images[track] = place.images[twinOf(place, track)];
}

void Player::readAhead() {
    if (reading_.isRunning() || !engines_.engine())
        return;
    // A frame for each core, as far as a quarter of the budget holds them.
    std::size_t bytes = 1;
    for (const Move& move : sequence_.movesTo(0))
        bytes += move.document->image().info.imageBytes();
    const bool isVideo = sequence_.video() && sequence_.video()->video;
    const int batch = int(std::clamp<std::size_t>(hostBudget().limit() / 8 / bytes, 1,
                                                  isVideo ? 3 : std::min(usableCores(), 16)));
    if (std::ssize(ready_) > batch)
        return;

    std::vector<Place> frames;
    for (int index = ready_.empty() ? shown_ : ready_.back().index;
         std::ssize(frames) < batch && (loops || index + 1 < sequence_.count());) {
        index = (index + 1) % sequence_.count();
        frames.push_back(placeAt(index));
    }
    if (frames.empty())
        return;
    reading_.start([this, frames, isVideo, engine = *engines_.engine()](const JobContext& context) mutable {
        readAll(frames, isVideo, engine, context.stop);
        context.deliver([this, frames] { ready_.insert(ready_.end(), frames.begin(), frames.end()); });
    });
}

void Player::advance() {
    if (sequence_.count() < 2)
        return setPlaying(false);
    // The user has gone elsewhere, or has opened or closed an image.
    if (sequence_.position() != shown_ ||
        (!ready_.empty() && ready_[0].requests != placeAt(ready_[0].index).requests))
        restart();
    readAhead();
    if (!ready_.empty() && ready_[0].index < 0)
        ready_.pop_front();
    if (ready_.empty() && !reading_.isRunning())
        return setPlaying(false);
    const Clock::time_point now = Clock::now();
    if (ready_.empty() || screen_.isRunning())
        return;
    if (now < due_)
        return clock_.start(std::chrono::ceil<std::chrono::milliseconds>(due_ - now));

    const Place frame = std::move(ready_.front());
    ready_.pop_front();

    showings_.push_back(now);
    while (showings_.size() > 2 && now - showings_.front() > 1s)
        showings_.pop_front();
    sequence_.arriveAt(frame.index, frame.images);
    shown_ = sequence_.position();
    // A late frame may be made up for, but not by a rush.
    due_ = std::max(due_, now - period()) + period();
    wake();
}

double Player::framesShownPerSecond() const {
    return showings_.size() < 3
               ? 0
               : double(showings_.size() - 1) /
                     std::chrono::duration<double>(showings_.back() - showings_.front()).count();
}

} // namespace texelview
