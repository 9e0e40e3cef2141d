#pragma once

#include <texel/step.h>

#include <QStringList>
#include <texel/formula.h>

// Steps and their values as people type them. Errors give the cause; the caller adds where it was.
namespace texelview::io {

inline QString text(std::string_view utf8) {
    return QString::fromUtf8(utf8.data(), qsizetype(utf8.size()));
}

/// "640x480"
QString text(texel::Size size);

/// The shortest text that reads back as the same number.
QString numberText(double value);
double parseNumber(const QString& text);
double parseNumber(const QString& text, texel::Interval range);
int parseWholeNumber(const QString& text, texel::Interval range);

/// The index of the name, in any letter case.
int parseChoice(const QString& text, std::span<const std::string_view> names);

/// "auto" stands for no filter being named.
constexpr std::array<std::string_view, 5> filterChoices{"auto", "nearest", "bilinear", "bicubic", "lanczos"};
inline int choiceOf(std::optional<texel::Filter> filter) {
    return filter ? int(*filter) + 1 : 0;
}
inline std::optional<texel::Filter> filterChosen(int choice) {
    return choice > 0 ? std::optional(texel::Filter(choice - 1)) : std::nullopt;
}

/// Null for a name that is no step.
const texel::StepInfo* findStep(const QString& name);

/// Nothing, for a step that is no formula.
texel::FormulaNeeds needsOf(const texel::Step& step);
/// A kernel, or a formula that has sliders.
bool takesParams(const texel::Step& step);
/// Whether it converts to the space of its file, instead of to one that has a name.
inline bool usesProfile(const texel::Step& step) {
    const texel::StepInfo& info = describe(step.kind);
    return info.action == texel::StepAction::ConvertColor &&
           step.numbers()[0] == info.parameters[0].range.high;
}

/// A valid step from the argument of its flag. A file that it names is not read.
texel::Step parseStep(const texel::StepInfo& info, const QString& argument);
/// The reverse; empty for a step that takes none.
QString stepArgument(const texel::Step& step);

/// Text as it is, or a matrix with commas between its numbers and semicolons between its rows.

QString typedText(const texel::ParameterValue& value);

} // namespace texelview::io
