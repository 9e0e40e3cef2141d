#include "core/panes/slice_reader.h"

#include "core/stacks/projection.h"

#include <texel/stack.h>

namespace texelview {

using namespace texel;

SliceReader::SliceReader(const Engine& engine, const Subject& image, const std::stop_token& stop)
    : engine_(engine), stop_(stop) {
    std::tie(first_.frame, first_.recipe) = projected(engine, image.frame, image.recipe, stop);
    // One that lies on a canvas is not the frame's alone.
    first_.result = image.result && image.result.size() == resultSize() ? image.result : Surface();
}

const Subject& SliceReader::read(const io::Part& part, const Engine& engine) {
    if (!last_ || std::get<io::Part>(*last_) != part || std::get<Engine>(*last_) != engine) {
        last_.reset();
        Subject next = first_;
        if (part != first_.frame.part)
            next.frame = first_.frame.stack()->read(part.reading(stop_));
        if (part != first_.frame.part || engine != engine_)
            next.result = {};
        next.result = next.resultOn(engine, stop_);
        last_.emplace(part, engine, std::move(next));
    }
    return std::get<Subject>(*last_);
}

Subject SliceReader::subjectOf(const Slice& slice) {
    Subject subject = read(slice.part, engine_);
    if (slice.channel >= 0)
        subject.result = channelOf(engine_, subject.result, slice.channel);
    return subject;
}

Upload SliceReader::pixelsOf(const Slice& slice) {
    const Engine engine = first_.hasSteps() || !first_.frame.onHost ? engine_ : Engine::cpu();
    const Surface& result = read(slice.part, engine).result;
    return {engine, slice.channel < 0 ? result : channelOf(engine, result, slice.channel)};
}

} // namespace texelview
