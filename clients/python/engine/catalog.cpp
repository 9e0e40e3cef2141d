#include "catalog.h"

#include <texel/metrics.h>

#include <iomanip>
#include <sstream>
#include <utility>

namespace texelview::python {

using namespace texel;

namespace {

/// It changes with anything that the package would misread.
constexpr int interfaceVersion = 1;

void writeList(std::ostream& json, const auto& items, const auto& writeItem) {
    json << '[';
    for (const char* comma = ""; const auto& item : items) {
        json << std::exchange(comma, ",");
        writeItem(json, item);
    }
    json << ']';
}

void writeText(std::ostream& json, std::string_view text) {
    json << std::quoted(text);
}

const char* kindOf(const ParameterInfo& parameter) {
    if (parameter.isNumeric())
        return parameter.type == ParameterType::Choice ? "choice" : "number";
    return parameter.isFile() ? "file" : parameter.type == ParameterType::Text ? "text" : "rows";
}

void writeParameter(std::ostream& json, const ParameterInfo& parameter) {
    json << R"({"name":)" << std::quoted(parameter.name) << R"(,"label":)" << std::quoted(parameter.label)
         << R"(,"unit":)" << std::quoted(parameter.unit) << R"(,"kind":)" << std::quoted(kindOf(parameter))
         << R"(,"low":)" << parameter.range.low << R"(,"high":)" << parameter.range.high << R"(,"initial":)"
         << parameter.initial << R"(,"whole":)" << parameter.whole << R"(,"follows":)"
         << parameter.followsPrevious << R"(,"choices":)";
    writeList(json, parameter.choices, writeText);
    json << '}';
}

void writeStep(std::ostream& json, const StepInfo& step) {
    json << R"({"name":)" << std::quoted(step.name) << R"(,"help":)" << std::quoted(step.help)
         << R"(,"required":)" << step.required << R"(,"takes_fractions":)" << step.takesFractions
         << R"(,"has_filter":)" << step.filter.has_value() << R"(,"edge":)"
         << std::quoted(step.edge ? edgeNames[int(*step.edge)] : "") << R"(,"parameters":)";
    writeList(json, step.parameters, writeParameter);
    json << '}';
}

void writeMetric(std::ostream& json, const MetricInfo* metric) {
    json << R"({"key":)" << std::quoted(metric->key) << R"(,"label":)" << std::quoted(metric->label)
         << R"(,"least_side":)" << metric->leastSide << R"(,"is_standard":)" << metric->isStandard
         << R"(,"is_in_python":)" << metric->isInPython << R"(,"is_count":)"
         << (metric->notation == Notation::PixelCount) << '}';
}

} // namespace

std::string catalogText() {
    std::ostringstream json;
    json.imbue(std::locale::classic());
    json << std::boolalpha << std::setprecision(12) << R"({"interface":)" << interfaceVersion
         << R"(,"types":)";
    writeList(json, sampleTraits,
              [](std::ostream& out, const SampleTraits& traits) { writeText(out, traits.name); });
    writeList(json << R"(,"filters":)", filterNames, writeText);
    writeList(json << R"(,"edges":)", edgeNames, writeText);
    writeList(json << R"(,"lights":)", lightNames, writeText);
    writeList(json << R"(,"steps":)", stepCatalog(), writeStep);
    writeList(json << R"(,"metrics":)", knownMetrics(), writeMetric);
    json << '}';
    return json.str();
}

} // namespace texelview::python
