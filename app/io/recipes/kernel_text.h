#pragma once

#include <QString>
#include <texel/step.h>

namespace texelview::io {

struct TypedKernel {
    texel::NumberRows rows;
    double divisor = 1;
};

/// Whether the argument of the flag is weights, and not a file's name.
bool looksLikeKernel(const QString& argument);
/// ROW;ROW...[/DIVISOR], with commas between the numbers.
TypedKernel parseKernelArgument(const QString& argument);
/// As saved by a spreadsheet or a program, or pasted from one. An error names the line.
TypedKernel parseKernelText(QString text);

/// Throws if they are no kernel.
void setKernel(texel::Step& step, const TypedKernel& kernel);

} // namespace texelview::io
