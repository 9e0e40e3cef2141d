#include "io/recipes/step_text.h"
#include "io/recipes/kernel_files.h"

#include "base/messages.h"
#include "base/path.h"
#include "io/recipes/kernel_text.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace texelview::io {

using namespace texel;

namespace {

std::vector<double> numbers(const QStringList& parts) {
    std::vector<double> values;
    for (const QString& part : parts)
        values.push_back(parseNumber(part));
    return values;
}

[[noreturn]] void refuseArgument(const StepInfo& info, const QString& argument) {
    refuse(QString("expected %1, not \"%2\"").arg(text(info.argument), argument));
}

QStringList captures(const StepInfo& info, const QString& argument, const char* pattern) {
    const QRegularExpression expression(QRegularExpression::anchoredPattern(pattern),
                                        QRegularExpression::CaseInsensitiveOption);
    const auto match = expression.match(argument.trimmed());
    if (!match.hasMatch())
        refuseArgument(info, argument);
    QStringList parts;
    for (int group = 1; group <= expression.captureCount(); ++group)
        parts << (match.captured(group).isEmpty() ? "0" : match.captured(group));
    return parts;
}

/// A comma is part of the name unless a number follows it.
Step withFile(const StepInfo& info, const QString& argument) {
    bool endsInNumber = false;
    const double last = argument.section(',', -1).toDouble(&endsInNumber);
    const bool hasValue = info.numberCount() > 0 && argument.contains(',') && endsInNumber;
    Step step = hasValue ? makeStep(info.kind, {last}) : makeStep(info.kind);
    step.setFile(Path(hasValue ? argument.section(',', 0, -2) : argument).bytes());
    return step;
}

/// Sets of points between semicolons, each for all channels or for the one whose letter it starts with.
Step withCurves(const StepInfo& info, const QString& argument) {
    Step step = makeStep(info.kind);
    for (const QString& curve : argument.split(';')) {
        const QString letter = curve.contains('=') ? curve.section('=', 0, 0).trimmed().toLower() : QString();
        const auto isMeant = [&](const ParameterInfo& each) {
            return curve.contains('=') ? each.type == ParameterType::ChannelPoints &&
                                             (text(each.name) == letter || text(each.name).left(1) == letter)
                                       : each.type == ParameterType::Points;
        };
        const auto parameter = std::ranges::find_if(info.parameters, isMeant);
        NumberRows points;
        for (const QString& point : curve.section('=', -1).split(',')) {
            if (point.count(':') != 1 || parameter == info.parameters.end())
                refuseArgument(info, argument);
            points.push_back(numbers(point.split(':')));
        }
        step.set(parameter->name, points);
    }
    return step;
}

QString curvesText(const Step& step) {
    QStringList curves;
    for (const ParameterInfo& parameter : describe(step.kind).parameters)
        if (const QString points = typedText(step.get(parameter.name)).replace(',', ':').replace(';', ',');
            !points.isEmpty())
            curves << (parameter.type == ParameterType::Points ? QString()
                                                               : text(parameter.name).left(1) + '=') +
                          points;
    return curves.join(';');
}

/// The last choice stands for a file.
Step withSpace(const StepInfo& info, const QString& argument) {
    const std::span names = info.parameters[0].choices;
    if (!argument.contains('.') && !argument.contains('/'))
        return makeStep(info.kind, {double(parseChoice(argument, names.first(names.size() - 1)))});
    Step step = makeStep(info.kind, {double(names.size() - 1)});
    step.setFile(Path(argument).bytes());
    return step;
}

Step withKernel(const StepInfo& info, const QString& argument) {
    Step step = makeStep(info.kind);
    if (looksLikeKernel(argument))
        setKernel(step, parseKernelArgument(argument));
    else
        step.setFile(Path(argument).bytes());
    return step;
}

QString kernelText(const Step& step) {
    const QString weights = typedText(step.get("weights"));
    const double divisor = step.number("divisor");
    return (weights.isEmpty() ? "1" : weights) + (divisor == 1 ? QString() : '/' + numberText(divisor));
}

Step unchecked(const StepInfo& info, const QString& argument) {
    switch (info.syntax) {
    case Syntax::None: break;
    case Syntax::List: {
        const QStringList parts = argument.split(',');
        if (parts.size() > info.numberCount())
            refuse(QString("expected %1, with a point for decimals, not \"%2\"")
                       .arg(text(info.argument), argument));
        if (parts.size() < info.required)
            refuseArgument(info, argument);
        return makeStep(info.kind, numbers(parts));
    }
    case Syntax::Size:
        return makeStep(info.kind,
                        numbers(captures(info, argument, R"((?=.*\d)(0*[1-9]\d*)?[x×](0*[1-9]\d*)?)")));
    case Syntax::Region:
        return makeStep(info.kind, numbers(captures(info, argument, R"((\d+)[x×](\d+)\+(\d+)\+(\d+))")));
    case Syntax::Choice: {
        const QStringList parts = argument.split(',');
        if (parts.size() > info.numberCount())
            refuseArgument(info, argument);
        std::vector<double> choices;
        for (const QString& part : parts)
            choices.push_back(parseChoice(part, info.parameters[choices.size()].choices));
        return makeStep(info.kind, choices);
    }
    case Syntax::Points: return withCurves(info, argument);
    case Syntax::Ratio: {
        const QStringList parts = captures(info, argument, R"(([\d.]+)\s*[:x×]\s*([\d.]+)(?:,\s*(auto))?)");
        return makeStep(info.kind, {parseNumber(parts[0]), parseNumber(parts[1]), parts[2] == "0" ? 0.0 : 1});
    }
    case Syntax::Space: return withSpace(info, argument);
    case Syntax::Kernel: return withKernel(info, argument);
    case Syntax::KernelFile: return makeStep(info.name, {{"file", Path(argument).bytes()}});
    case Syntax::Formula: return makeStep(info.name, {{"expression", argument.toStdString()}});
    case Syntax::TableFile:
    case Syntax::ImageFile: return withFile(info, argument);
    }
    return makeStep(info.kind);
}

} // namespace

QString text(Size size) {
    return QString::fromStdString(toString(size));
}

QString numberText(double value) {
    return QString::number(value, 'f', QLocale::FloatingPointShortest);
}

double parseNumber(const QString& text) {
    bool isNumber = false;
    const double value = text.toDouble(&isNumber);
    if (!isNumber || !std::isfinite(value))
        refuse(QString("\"%1\" is not a number").arg(text));
    return value;
}

double parseNumber(const QString& text, Interval range) {
    const double value = parseNumber(text);
    if (value < range.low || value > range.high)
        refuse(QString("must be from %1 to %2, not %3")
                   .arg(numberText(range.low), numberText(range.high), text));
    return value;
}

int parseWholeNumber(const QString& text, Interval range) {
    const double value = parseNumber(text, range);
    if (value != std::floor(value))
        refuse(QString("must be a whole number, not %1").arg(text));
    return int(value);
}

int parseChoice(const QString& typed, std::span<const std::string_view> names) {
    QStringList all;
    for (const std::string_view name : names)
        all << text(name);
    const auto index = all.indexOf(typed.trimmed().toLower());
    if (index < 0)
        refuse(QString("\"%1\" is not one of %2").arg(typed, all.join(", ")));
    return int(index);
}

FormulaNeeds needsOf(const Step& step) {
    return step.parameters.contains("expression")
               ? needsOfFormula(std::get<std::string>(step.get("expression")))
               : FormulaNeeds{};
}

bool takesParams(const Step& step) {
    return isUserKernel(step) || needsOf(step).sliders != FormulaNeeds{}.sliders;
}

QString typedText(const ParameterValue& value) {
    if (const auto* words = std::get_if<std::string>(&value))
        return QString::fromStdString(*words);
    QStringList rows;
    for (const auto& row : std::get<NumberRows>(value)) {
        QStringList cells;
        std::ranges::transform(row, std::back_inserter(cells), numberText);
        rows << cells.join(',');
    }
    return rows.join(';');
}

const StepInfo* findStep(const QString& name) {
    for (const StepInfo& info : stepCatalog())
        if (text(info.name) == name)
            return &info;
    return nullptr;
}

Step parseStep(const StepInfo& info, const QString& argument) {
    Step step = unchecked(info, argument);
    validate(step);
    return step;
}

QString stepArgument(const Step& step) {
    const StepInfo& info = describe(step.kind);
    const std::vector<double> given = step.numbers();
    QStringList values;
    for (const double value : given)
        values << numberText(value);
    switch (info.syntax) {
    case Syntax::None: break;
    case Syntax::List:
        if (values.size() > info.required &&
            makeStep(step.kind, {given.begin(), given.end() - 1}).numbers() == given)
            values.removeLast();
        return values.join(',');
    case Syntax::Size: return (given[0] > 0 ? values[0] : "") + 'x' + (given[1] > 0 ? values[1] : "");
    case Syntax::Region: return QString("%1x%2+%3+%4").arg(values[0], values[1], values[2], values[3]);
    case Syntax::Space:
        if (usesProfile(step))
            return (step.file().find_first_of("./") == std::string::npos ? "./" : "") +
                   Path(step.file()).stored();
        [[fallthrough]];
    case Syntax::Choice:
        return text(info.parameters[0].choices[int(given[0])]) +
               (given.size() > 1 && given[1] != 0
                    ? ',' + text(info.parameters[1].choices[int(given[1])]).toUpper()
                    : "");
    case Syntax::Points: return curvesText(step);
    case Syntax::Kernel: return kernelText(step);
    case Syntax::KernelFile: return Path(step.file()).stored();
    case Syntax::Formula: return typedText(step.get("expression"));
    case Syntax::Ratio: return values[0] + ':' + values[1] + (given[2] == 1 ? ",auto" : "");
    case Syntax::TableFile:
    case Syntax::ImageFile: return (QStringList{Path(step.file()).stored()} + values).join(',');
    }
    return {};
}

} // namespace texelview::io
