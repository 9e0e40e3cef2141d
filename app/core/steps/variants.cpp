#include "core/steps/variants.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"

namespace texelview {

using namespace texel;

namespace {

QString wordsFor(const Step& step, const ParameterInfo& parameter) {
    const ParameterValue& value = step.get(parameter.name);
    if (parameter.type == ParameterType::Choice)
        return engineWords(parameter.choiceLabels[int(std::get<double>(value))]);
    if (parameter.type == ParameterType::Number) {
        const QString name = parameter.name == "sigma" ? "σ"
                                                       : engineWords(describe(step.kind).numberCount() == 1
                                                                         ? describe(step.kind).label
                                                                         : parameter.label);
        return name + ' ' + io::numberText(std::get<double>(value));
    }
    const QString typed = parameter.type == ParameterType::Text || step.file().empty()
                              ? io::typedText(value)
                              : Path(step.file()).name().shown();
    return typed.size() > 24 ? typed.left(23) + "…" : typed;
}

/// Its name, and the values that say what it does: its first, and any other that has been set.
QString summaryOf(const Step& step) {
    const StepInfo& info = describe(step.kind);
    const Step usual = makeStep(step.kind);
    QStringList values;
    for (const ParameterInfo& parameter : info.parameters) {
        const bool isWorded =
            parameter.isNumeric() || parameter.isFile() || parameter.type == ParameterType::Text;
        const bool isFirst = &parameter == info.parameters.data();
        const ParameterValue& implied =
            parameter.followsPrevious ? step.get(std::prev(&parameter)->name) : usual.get(parameter.name);
        if (isWorded && (isFirst || step.get(parameter.name) != implied))
            values << wordsFor(step, parameter);
    }
    const QString name = engineWords(info.label);
    return values.value(0).startsWith(name) ? values.join(", ") : (name + ' ' + values.join(", ")).trimmed();
}

/// The same step of each recipe that has one: its first blur, say, or its second.
std::vector<const Step*> counterparts(const std::vector<std::vector<Step>>& all, const std::vector<Step>& own,
                                      const Step& step) {
    const auto earlier = std::ranges::count(own.data(), &step, step.kind, &Step::kind);
    std::vector<const Step*> found;
    for (const auto& steps : all)
        for (int seen = 0; const Step& other : steps)
            if (other.kind == step.kind && seen++ == earlier)
                found.push_back(&other);
    return found;
}

} // namespace

QStringList distinctionsOf(const std::vector<io::Recipe>& recipes) {
    std::vector<std::vector<Step>> all;
    for (const io::Recipe& recipe : recipes)
        std::ranges::copy_if(recipe.steps, std::back_inserter(all.emplace_back()), &Step::enabled);

    QStringList distinctions;
    for (std::size_t i = 0; i < all.size(); ++i) {
        QStringList words;
        for (const Step& step : all[i]) {
            const std::vector<const Step*> others = counterparts(all, all[i], step);
            const auto differs = [&](const auto& of) {
                return std::ranges::any_of(others, [&](const Step* other) { return of(*other) != of(step); });
            };
            const StepInfo& info = describe(step.kind);
            QStringList own;
            for (const ParameterInfo& parameter : info.parameters)
                if (differs([&](const Step& each) { return each.get(parameter.name); }) &&
                    !(parameter.followsPrevious &&
                      step.get(parameter.name) == step.get(std::prev(&parameter)->name)))
                    own << wordsFor(step, parameter);
            if (differs([](const Step& each) { return each.filter; }))
                own << capitalized(engineWords(io::filterChoices[io::choiceOf(step.filter)]));
            if (differs([](const Step& each) { return each.edge; }))
                own << capitalized(engineWords(edgeNames[int(step.edge)]));
            // Those that have no steps at all are the source, and need not make the others name theirs.
            const bool isInAll =
                std::ssize(others) == std::ranges::count(all, false, &std::vector<Step>::empty);
            if (isInAll && others.size() > 1)
                words << own;
            else if (own.isEmpty())
                words << summaryOf(step);
            else
                words << (own[0].startsWith(engineWords(info.label)) ? "" : engineWords(info.label) + ' ') +
                             own.join(", ");
        }
        if (std::ranges::any_of(recipes,
                                [&](const io::Recipe& other) {
                                    return !other.steps.empty() && other.light != recipes[i].light;
                                }) &&
            !all[i].empty())
            words << (recipes[i].light == Light::Linear ? Text::tr("linear light") : Text::tr("encoded"));
        distinctions << words.join(", ");
    }
    // One that has only the shared steps is named after them, so the others must not seem to lack those.
    QString shared;
    for (std::size_t i = 0; i < all.size(); ++i)
        if (!all[i].empty() && distinctions[qsizetype(i)].isEmpty())
            shared = summaryOf(all[i].back());
    for (std::size_t i = 0; i < all.size(); ++i) {
        QString& name = distinctions[qsizetype(i)];
        if (all[i].empty())
            name = Text::tr("no steps");
        else if (!shared.isEmpty())
            name = name.isEmpty() ? shared : shared + " + " + name;
    }
    const QStringList plain = distinctions;
    for (int i = 0; i < plain.size(); ++i)
        if (const auto twins = plain.first(i).count(plain[i]); twins > 0)
            distinctions[i] += QString(" (%1)").arg(twins + 1);
    return distinctions;
}

} // namespace texelview
