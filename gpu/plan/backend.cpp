#include "plan/backend.h"

namespace texel::detail {

Surface withFormat(const Engine& engine, const Surface& image, const Format& format) {
    return Access::surface(engine, Access::data(engine, image).plane, format, image.origin());
}

PlanePtr runPass(Queue& queue, const Pass& pass, const Plane& source, std::span<const PlanePtr> operands) {
    if (!pass.limitsRinging)
        return queue.run(pass, source, operands);
    if (pass.in.curve != TransferCurve::linear()) {
        Pass fromFloats = pass;
        fromFloats.in = workingEncoding(pass.in.channels == 1);
        Pass conversion{Convert{}, source.size, pass.in, fromFloats.in};
        conversion.needed = sourceNeeded(pass, source.size);
        return runPass(queue, fromFloats, *queue.run(conversion, source), operands);
    }
    // A rotation has the values at hand.
    if (pass.onlyLimits() || std::holds_alternative<Rotate>(pass.operation))
        return queue.run(pass, source, operands);
    Pass filter = pass;
    filter.limitsRinging = false;
    filter.out = pass.between();
    Pass limit = pass;
    limit.operands = {{.encoding = filter.out}};
    const PlanePtr filtered = queue.run(filter, source);
    return queue.run(limit, source, {&filtered, 1});
}

Surface renumbered(const Engine& engine, Renumbering work, const std::vector<Surface>& inputs,
                   const Format& result, const std::stop_token& stop, Lane lane) {
    Pass pass{Convert{}, inputs[0].size(), encodingOf(inputs[0].format()), encodingOf(result)};
    std::vector<PlanePtr> operands;
    work.inputCount = int(inputs.size());
    for (int i = 0; i < work.inputCount; ++i) {
        work.inputs[i] = math::numberRuleOf(inputs[i].format());
        if (i > 0) {
            pass.operands.push_back({.encoding = encodingOf(inputs[i].format())});
            operands.push_back(Access::data(engine, inputs[i]).plane);
        }
    }
    work.output = math::numberRuleOf(result);
    work.outputBytes = traitsOf(result.depth).bytes;
    pass.operation = work;
    const auto queue = Access::backend(engine).begin(stop, lane);
    PlanePtr plane = queue->run(pass, *Access::data(engine, inputs[0]).plane, operands);
    queue->finish();
    return Access::surface(engine, std::move(plane), result, inputs[0].origin());
}

} // namespace texel::detail
