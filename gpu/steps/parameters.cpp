// A step's parameters, and what each type allows.
#include "plan/step_definition.h"
#include "texel/error.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace texel {
namespace {

using enum ParameterType;

template <typename AnyStep>
auto& valueNamed(AnyStep& step, std::string_view name) {
    const auto found = step.parameters.find(name);
    if (found == step.parameters.end())
        throw Error(std::string(describe(step.kind).name) + " has no parameter \"" + std::string(name) + '"');
    return found->second;
}

ParameterValue initialValue(const ParameterInfo& parameter) {
    if (parameter.isNumeric())
        return parameter.initial;
    if (parameter.isFile() || parameter.type == Text)
        return std::string(parameter.initialText);
    return parameter.type == Points ? NumberRows{{0, 0}, {1, 1}} : NumberRows();
}

/// Weights have no such parameter, and remember the file that they were read from even so.
std::string fileKeyOf(const Step& step) {
    const auto& parameters = describe(step.kind).parameters;
    const auto found = std::ranges::find_if(parameters, &ParameterInfo::isFile);
    return std::string(found == parameters.end() ? "file" : found->name);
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

const ParameterValue& Step::get(std::string_view name) const {
    return valueNamed(*this, name);
}

double Step::number(std::string_view name) const {
    return as<double>(get(name), name);
}

void Step::set(std::string_view name, const ParameterValue& value) {
    ParameterValue& own = valueNamed(*this, name);
    if (own.index() != value.index())
        throw Error(std::string(name) + " is of another type");
    own = value;
}

std::vector<double> Step::numbers() const {
    std::vector<double> values;
    for (const ParameterInfo& parameter : describe(kind).parameters) {
        if (parameter.type == Points)
            return flattened(as<NumberRows>(get(parameter.name), parameter.name));
        if (parameter.isNumeric())
            values.push_back(number(parameter.name));
    }
    return values;
}

void Step::setNumbers(const std::vector<double>& values) {
    const StepInfo& info = describe(kind);
    if (info.has(Points) && !values.empty()) {
        NumberRows points((values.size() + 1) / 2);
        for (std::size_t i = 0; i < values.size(); ++i)
            points[i / 2].push_back(values[i]);
        return set(info.parameters[0].name, points);
    }
    if (std::ssize(values) > info.numberCount())
        throw Error(std::string(info.name) + ": takes " + std::to_string(info.numberCount()) +
                    " values, not " + std::to_string(values.size()));
    double last = 0;
    for (std::size_t i = 0; const ParameterInfo& parameter : info.parameters) {
        if (!parameter.isNumeric())
            continue;
        last = i < values.size() ? values[i++] : parameter.followsPrevious ? last : parameter.initial;
        set(parameter.name, last);
    }
}

std::string Step::file() const {
    const auto found = parameters.find(fileKeyOf(*this));
    return found == parameters.end() ? std::string() : as<std::string>(found->second, found->first);
}

void Step::setFile(const std::string& name) {
    parameters[fileKeyOf(*this)] = name;
    image = nullptr;
    table = nullptr;
    kernel = nullptr;
    space.reset();
}

Step makeStep(std::string_view name, const Parameters& parameters) {
    const StepInfo& info = describe(stepKindNamed(name));
    Step step = makeStep(info.kind);
    for (const auto& [key, value] : parameters)
        step.set(key, value);
    for (const ParameterInfo& parameter : info.parameters)
        if (parameter.followsPrevious && !parameters.contains(parameter.name))
            step.set(parameter.name, step.get(std::prev(&parameter)->name));
    return step;
}

Step makeStep(StepKind kind, const std::vector<double>& numbers) {
    const StepInfo& info = describe(kind);
    Step step{kind, {}, {}, info.edge.value_or(Edge::Clamp)};
    for (const ParameterInfo& parameter : info.parameters)
        step.parameters.emplace(parameter.name, initialValue(parameter));
    step.setNumbers(numbers);
    return step;
}

void validate(const Step& step) {
    const StepInfo& info = describe(step.kind);
    if (std::size_t(step.filter.value_or(Filter::Nearest)) >= filterNames.size() ||
        std::size_t(step.edge) >= edgeNames.size())
        throw Error("there is no such filter or edge rule");
    if (!info.foldsEdges && (step.edge == Edge::Mirror || step.edge == Edge::Wrap))
        throw Error("its edge rule is clamp or transparent, as the texture unit has no " +
                    std::string(edgeNames[int(step.edge)]) + " for such coordinates");
    for (const ParameterInfo& parameter : info.parameters) {
        switch (parameter.type) {
        case Number:
        case Choice: checkNumber(parameter, step.number(parameter.name)); break;
        case Points: checkPoints(step.numbers()); break;
        case ImageFile:
        case KernelFile:
        case Text: as<std::string>(step.get(parameter.name), parameter.name); break;
        case Matrix: checkMatrix(parameter, as<NumberRows>(step.get(parameter.name), parameter.name)); break;
        case TableFile:
            if (step.table)
                checkTable(*step.table);
            break;
        case ChannelPoints:
            if (const auto& points = as<NumberRows>(step.get(parameter.name), parameter.name);
                !points.empty())
                checkPoints(flattened(points));
            break;
        case ProfileFile:
            if (step.space)
                inverse(step.space->toSrgb);
        }
    }
    detail::definitionOf(step.kind).check(step);
}

} // namespace texel
