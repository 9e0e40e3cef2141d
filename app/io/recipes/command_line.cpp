#include "io/recipes/recipe.h"
#include "io/recipes/step_text.h"

#include <QRegularExpression>
#include <utility>

namespace texelview::io {

using namespace texel;

namespace {

QString quoted(QString word) {
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z0-9_./:,+-]+"));
    if (plain.match(word).hasMatch())
        return word;
    if (readable(word) == word)
        return '\'' + word.replace('\'', R"('\'')") + '\'';
    return "$'" + readable(word.replace('\\', R"(\\)").replace('\'', R"(\')")) + '\'';
}

QStringList flagsBefore(const Step& step) {

    QStringList flags;
    if (needsOf(step).secondImage)
        flags << "--with" << Path(step.file()).stored();
    if (takesParams(step))
        flags << "--params" << typedText(NumberRows{step.numbers()});
    return flags;
}

} // namespace

QString commandLineFor(const Recipe& recipe, const Path& input, const QStringList& options) {
    QStringList words = QStringList{"texelview", "process", input.stored()} + options;
    if (recipe.light != Light::Linear)
        words << "--light" << text(lightNames[int(recipe.light)]);
    // These two flags hold for all the steps after them.
    std::optional<Filter> filter;
    std::optional<Edge> edge;
    for (const Step& step : recipe.steps) {
        const StepInfo& info = describe(step.kind);
        if (!step.enabled || (info.syntax == Syntax::Size && stepArgument(step) == "x"))
            continue;
        if (info.filter && std::exchange(filter, step.filter) != step.filter)
            words << "--filter" << text(filterChoices[choiceOf(step.filter)]);
        if (info.edge && edge.value_or(*info.edge) != step.edge)
            words << "--edge" << text(edgeNames[int(edge.emplace(step.edge))]);
        words << flagsBefore(step) << "--" + text(info.name);
        if (stepArgument(step).startsWith("--"))
            words.last() += '=' + stepArgument(step);
        else if (info.syntax != Syntax::None)
            words << stepArgument(step);
    }
    std::ranges::transform(words, words.begin(), quoted);
    return words.join(' ');
}

} // namespace texelview::io
