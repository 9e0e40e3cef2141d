#include "core/steps/variants.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"

#include <QRegularExpression>

namespace texelview {
namespace {

using namespace texel;

QString listOf(std::span<const std::string_view> names) {
    QStringList words;
    for (const std::string_view name : names)
        words << io::text(name);
    return words.join(", ");
}

QString valuesAround(double now, const ParameterInfo& parameter) {
    const auto [low, high] = parameter.usualRange;
    QStringList words;
    for (int i = 0; i < 4; ++i) {
        const double value = now > 0 && low >= 0 ? std::ldexp(now, i - (parameter.whole && now < 2 ? 0 : 1))
                                                 : now + (i - 1) * (high - low) / 8;
        words << QString::number(std::clamp(parameter.whole ? std::round(value) : value, parameter.range.low,
                                            parameter.range.high));
    }
    words.removeDuplicates();
    return words.join(", ");
}

void setValue(Step& step, std::string_view name, const QString& typed) {
    const auto& parameters = describe(step.kind).parameters;
    const auto parameter = std::ranges::find(parameters, name, &ParameterInfo::name);
    if (parameter == parameters.end()) {
        if (name == "filter")
            step.filter = io::filterChosen(io::parseChoice(typed, io::filterChoices));
        else
            step.edge = Edge(io::parseChoice(typed, edgeNames));
        return;
    }
    const double value = parameter->choices.empty() ? io::parseNumber(typed, parameter->range)
                                                    : io::parseChoice(typed, parameter->choices);
    if (const auto next = std::next(parameter);
        next != parameters.end() && next->followsPrevious && step.number(next->name) == step.number(name))
        step.set(next->name, value);
    step.set(name, value);
    validate(step);
}

} // namespace

std::vector<io::Recipe> Sweep::over(const io::Recipe& recipe, const QString& list) const {
    constexpr int most = 32;
    const QStringList words = list.split(QRegularExpression(R"([,;\s]+)"), Qt::SkipEmptyParts);
    if (words.isEmpty() || words.size() > most)
        refuse(Text::tr("Give from 1 to %1 values, with commas between.").arg(most));
    std::vector<io::Recipe> recipes;
    for (const QString& word : words)
        setValue(recipes.emplace_back(recipe).steps.at(step), name, word);
    return recipes;
}

std::vector<Sweep> sweepsOf(const io::Recipe& recipe) {
    std::vector<Sweep> sweeps;
    for (int i = int(recipe.steps.size()) - 1; i >= 0; --i) {
        const Step& step = recipe.steps[i];
        const StepInfo& info = describe(step.kind);
        const auto add = [&](std::string_view name, const QString& label, const QString& values) {
            if (step.enabled)
                sweeps.push_back(
                    {i, name, QString("%1. %2: %3").arg(i + 1).arg(engineWords(info.label), label), values});
        };
        if (info.filter)
            add("filter", Text::tr("Filter"), listOf(filterNames));
        for (const ParameterInfo& parameter : info.parameters)
            if (parameter.isNumeric())
                add(parameter.name, engineWords(parameter.label),
                    parameter.choices.empty() ? valuesAround(step.number(parameter.name), parameter)
                                              : listOf(parameter.choices));
        if (info.edge)
            add("edge", Text::tr("Edge"), listOf(edgeNames));
    }
    return sweeps;
}

} // namespace texelview
