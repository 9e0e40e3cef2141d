#include "steps_message.h"

#include "step_contents.h"

namespace texelview::python {

using namespace texel;

namespace {

template <typename Value>
Value next(Reader& reader) {
    Value value{};
    if constexpr (std::is_trivially_copyable_v<Value>)
        passPlain(reader, value);
    else
        passList(reader, value);
    return value;
}

ParameterValue valueIn(Reader& reader, const ParameterInfo& parameter) {
    if (parameter.isNumeric())
        return next<double>(reader);
    if (parameter.isFile() || parameter.type == ParameterType::Text)
        return next<std::string>(reader);
    NumberRows rows(next<std::uint64_t>(reader));
    for (std::vector<double>& row : rows)
        passList(reader, row);
    return rows;
}

Step stepIn(Reader& reader) {
    Step step = makeStep(next<StepKind>(reader));
    if (const int filter = next<int>(reader); filter >= 0)
        step.filter = Filter(filter);
    if (const int edge = next<int>(reader); edge >= 0)
        step.edge = Edge(edge);
    if (const auto* contents = next<const Step*>(reader))
        std::tie(step.image, step.table, step.space, step.kernel) =
            std::tie(contents->image, contents->table, contents->space, contents->kernel);
    for (const ParameterInfo& parameter : describe(step.kind).parameters) {
        if (next<bool>(reader))
            step.set(parameter.name, valueIn(reader, parameter));
        else if (parameter.followsPrevious)
            step.set(parameter.name, step.get(std::prev(&parameter)->name));
    }
    return step;
}

} // namespace

Steps stepsIn(std::string_view message) {
    Reader reader(message);
    Steps steps{next<Light>(reader)};
    while (!reader.isAtEnd())
        steps.list.push_back(stepIn(reader));
    return steps;
}

} // namespace texelview::python
