// Where a step keeps each type of parameter, and what each type allows.
#include "steps/definition.h"
#include "texel/error.h"
#include "texel/step.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace texel {
namespace {

using enum ParameterType;

const ParameterInfo& parameterOf(const Step& step, std::string_view name) {
    const auto& all = describe(step.kind).allParameters;
    const auto found = std::ranges::find(all, name, &ParameterInfo::name);
    if (found == all.end())
        throw Error(std::string(describe(step.kind).name) + " has no parameter \"" + std::string(name) + '"');
    return *found;
}

std::size_t placeInValues(const Step& step, std::string_view name) {
    const auto& numbers = describe(step.kind).parameters;
    if (step.values.size() != numbers.size())
        throw Error("takes " + std::to_string(numbers.size()) + " values, not " +
                    std::to_string(step.values.size()));
    return std::ranges::find(numbers, name, &ParameterInfo::name) - numbers.begin();
}

template <typename Type>
const Type& as(const ParameterValue& value, std::string_view name) {
    if (!std::holds_alternative<Type>(value))
        throw Error(std::string(name) + " is of another type");
    return std::get<Type>(value);
}

void checkNumber(const ParameterInfo& parameter, double value) {
    const auto [low, high] = parameter.range;
    if (value >= low && value <= high && (!parameter.whole || value == std::floor(value)))
        return;
    std::ostringstream message;
    message.precision(12);
    message << parameter.name << " must be " << (parameter.whole ? "a whole number " : "") << "from " << low
            << " to " << high << ", not " << value;
    throw Error(message.str());
}

void checkPoints(const std::vector<double>& points) {
    if (points.size() < 4 || points.size() % 2 != 0)
        throw Error("a curve needs two or more points");
    for (std::size_t i = 0; i < points.size(); ++i) {
        checkNumber({.name = i % 2 == 0 ? "x" : "y", .range = {0, 1}}, points[i]);
        if (i >= 2 && i % 2 == 0 && points[i] <= points[i - 2])
            throw Error("x must rise from each point to the next, and does not at point " +
                        std::to_string(i / 2 + 1));
    }
}

std::vector<double> flattened(const NumberRows& points) {
    std::vector<double> values;
    for (const auto& point : points) {
        if (point.size() != 2)
            throw Error("each point is two numbers");
        values.insert(values.end(), point.begin(), point.end());
    }
    return values;
}

void checkMatrix(const ParameterInfo& parameter, const NumberRows& rows) {
    for (const auto& row : rows) {
        if (row.size() != rows[0].size())
            throw Error("row " + std::to_string(&row - rows.data() + 1) + " has " +
                        std::to_string(row.size()) + " numbers, but row 1 has " +
                        std::to_string(rows[0].size()));
        for (const double value : row)
            checkNumber(parameter, value);
    }
}

void checkTable(const ColorTable& table) {
    for (const ColorTable::Part* part : {&table.curves, &table.cube}) {
        const bool isCube = part == &table.cube;
        const std::int64_t size = part->size;
        if (size < 0 || size == 1 || size > (isCube ? 256 : 65536))
            throw Error("a table has 2 to 65536 entries, and a cube 2 to 256 a side, not " +
                        std::to_string(size));
        if (const auto floats = 4 * (isCube ? size * size * size : size); std::ssize(part->entries) < floats)
            throw Error("a table of this size needs " + std::to_string(floats) + " floats, not " +
                        std::to_string(part->entries.size()));
        for (int c = 0; size > 0 && c < 3; ++c)
            if (!(part->high[c] > part->low[c]) || !std::isfinite(part->high[c] - part->low[c]))
                throw Error("a table's domain must end above where it starts");
    }
}

} // namespace

ParameterValue Step::get(std::string_view name) const {
    const ParameterInfo& parameter = parameterOf(*this, name);
    NumberRows points;
    switch (parameter.type) {
    case Number:
    case Choice: return values[placeInValues(*this, name)];
    case ImageFile:
    case TableFile:
    case ProfileFile: return file;
    case Text:
    case Matrix:
    case ChannelPoints:
        if (const auto found = others.find(name); found != others.end())
            return found->second;
        return parameter.type == Text ? ParameterValue(std::string()) : NumberRows();
    case Points:
        for (std::size_t i = 0; i + 1 < values.size(); i += 2)
            points.push_back({values[i], values[i + 1]});
    }
    return points;
}

double Step::number(std::string_view name) const {
    return as<double>(get(name), name);
}

void Step::set(std::string_view name, const ParameterValue& value) {
    switch (parameterOf(*this, name).type) {
    case Number:
    case Choice: values[placeInValues(*this, name)] = as<double>(value, name); break;
    case ImageFile:
    case TableFile:
    case ProfileFile: file = as<std::string>(value, name); break;
    case Text: others[std::string(name)] = as<std::string>(value, name); break;
    case Matrix: others[std::string(name)] = as<NumberRows>(value, name); break;
    case ChannelPoints:
        if (const auto& points = as<NumberRows>(value, name); points.empty())
            others.erase(std::string(name));
        else
            others[std::string(name)] = points;
        break;
    case Points: values = flattened(as<NumberRows>(value, name));
    }
}

Step makeStep(StepKind kind, std::vector<double> values) {
    const StepInfo& info = describe(kind);
    if (values.empty() && std::ranges::count(info.allParameters, Points, &ParameterInfo::type) > 0)
        values = {0, 0, 1, 1};
    for (std::size_t i = values.size(); i < info.parameters.size(); ++i)
        values.push_back(info.parameters[i].followsPrevious ? values.back() : info.parameters[i].initial);
    return {.kind = kind,
            .values = std::move(values),
            .filter = info.filter.value_or(Filter::Lanczos),
            .edge = info.edge.value_or(Edge::Clamp)};
}

void validate(const Step& step) {
    const StepInfo& info = describe(step.kind);
    if (std::size_t(step.filter) >= filterNames.size() || std::size_t(step.edge) >= edgeNames.size())
        throw Error("there is no such filter or edge rule");
    if (info.syntax != Syntax::Points)
        placeInValues(step, {});
    for (const ParameterInfo& parameter : info.allParameters) {
        switch (parameter.type) {
        case Number:
        case Choice: checkNumber(parameter, step.number(parameter.name)); break;
        case Points: checkPoints(step.values); break;
        case Text: as<std::string>(step.get(parameter.name), parameter.name); break;
        case Matrix: checkMatrix(parameter, as<NumberRows>(step.get(parameter.name), parameter.name)); break;
        case ImageFile:
            if (step.image && (!*step.image || step.image->memoryKind() != MemoryKind::Host))
                throw Error("the second image must have pixels in host memory");
            break;
        case TableFile:
            if (step.table)
                checkTable(*step.table);
            break;
        case ChannelPoints:
            if (step.others.contains(parameter.name))
                checkPoints(flattened(as<NumberRows>(step.get(parameter.name), parameter.name)));
            break;
        case ProfileFile:
            if (step.space)
                inverse(step.space->toSrgb);
        }
    }
    detail::definitionOf(step.kind).check(step);
}

} // namespace texel
