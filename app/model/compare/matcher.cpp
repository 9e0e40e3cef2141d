#include "model/compare/matcher.h"

#include "base/messages.h"

namespace texelview {

Matcher::Matcher() {
    connect(&job_, &JobQueue::becameIdle, this, &Matcher::changed);
    connect(&job_, &JobQueue::failed, this, [this](const std::exception_ptr& failure) {
        if (isA<texel::DeviceError>(failure))
            return emit failed(failure);
        problem_ = capitalized(messageOf(failure)) + '.';
    });
}

void Matcher::update(const Comparer::Pair& sides, const Matching& matching) {
    if (std::tie(sides, matching) == std::tie(sides_, matching_))
        return;
    sides_ = sides;
    matching_ = matching;
    problem_.clear();
    const bool hasWork = sides.a && sides.b && matching != Matching{};
    matched_ = {sides.a, hasWork ? texel::Surface{} : sides.b};
    if (!hasWork)
        return job_.cancel();
    job_.start([this, sides, matching](const JobContext& context) {
        context.deliver([this, matched = match(*sides.engine, sides.a, sides.b, matching, context.stop)] {
            matched_ = matched;
        });
    });
}

} // namespace texelview
