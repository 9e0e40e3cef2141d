#include "texel/step.h"

#include "plan/rotation.h"
#include "texel/error.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace texel {
namespace {

double roundedSide(double exact) {
    // 45 x 0.7 is 31.5 to whoever typed it, and a hair less in binary.
    return std::max(1.0, std::floor(exact + 0.5 + 1e-9));
}

Size sizeAfter(const Step& step, Size source) {
    const auto& v = step.values;
    const double width = source.width;
    const double height = source.height;
    switch (step.kind) {
    case StepKind::Scale: return checkedSize(roundedSide(width * v[0]), roundedSide(height * v[1]));
    case StepKind::Resize:
        if (v[0] == 0 && v[1] == 0)
            return source;
        return checkedSize(v[0] > 0 ? v[0] : roundedSide(width * v[1] / height),
                           v[1] > 0 ? v[1] : roundedSide(height * v[0] / width));
    case StepKind::Rotate: return detail::rotatedSize(source, v[0]);
    case StepKind::Crop: return checkedRegion({int(v[2]), int(v[3]), int(v[0]), int(v[1])}, source).size();
    default:
        if (const SecondImage second = step.secondImage(); second && second.size() != source)
            throw Error("the sizes differ: the image is " + toString(source) + " and " +
                        (step.file.empty() ? "the second" : step.file) + " is " + toString(second.size()));
        return source;
    }
}

void validate(const ParameterInfo& parameter, double value) {
    const auto [low, high] = parameter.range;
    if (value >= low && value <= high && (!parameter.whole || value == std::floor(value)))
        return;
    std::ostringstream message;
    message.precision(12);
    message << parameter.name << " must be " << (parameter.whole ? "a whole number " : "") << "from " << low
            << " to " << high << ", not " << value;
    throw Error(message.str());
}

void validatePoints(const std::vector<double>& points) {
    if (points.size() < 4 || points.size() % 2 != 0)
        throw Error("a curve needs two or more points");
    for (std::size_t i = 0; i < points.size(); ++i) {
        validate({.name = i % 2 == 0 ? "x" : "y", .range = {0, 1}}, points[i]);
        if (i >= 2 && i % 2 == 0 && points[i] <= points[i - 2])
            throw Error("x must rise from each point to the next, and does not at point " +
                        std::to_string(i / 2 + 1));
    }
}

} // namespace

Step makeStep(StepKind kind, std::vector<double> values) {
    const StepInfo& info = describe(kind);
    if (kind == StepKind::Curve && values.empty())
        values = {0, 0, 1, 1};
    for (std::size_t i = values.size(); i < info.parameters.size(); ++i)
        values.push_back(info.parameters[i].followsPrevious ? values.back() : info.parameters[i].initial);
    return {.kind = kind,
            .values = std::move(values),
            .filter = info.filter.value_or(Filter::Lanczos),
            .edge = info.edge.value_or(Edge::Clamp)};
}

void validate(const Step& step) {
    if (step.kind == StepKind::Curve)
        return validatePoints(step.values);
    const auto& parameters = describe(step.kind).parameters;
    if (step.values.size() != parameters.size())
        throw Error("takes " + std::to_string(parameters.size()) + " values, not " +
                    std::to_string(step.values.size()));
    for (std::size_t i = 0; i < parameters.size(); ++i)
        validate(parameters[i], step.values[i]);
}

Size resultSize(Size source, std::span<const Step> steps) {
    for (const Step& step : steps) {
        if (!step.enabled)
            continue;
        try {
            validate(step);
            source = sizeAfter(step, source);
        } catch (const Error& error) {
            throw Error(std::string(describe(step.kind).name) + ": " + error.what());
        }
    }
    return source;
}

} // namespace texel
