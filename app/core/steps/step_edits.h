#pragma once

#include "io/recipes/recipe.h"
#include <exception>
#include <texel/user_kernel.h>

#include <QLineF>

// Edits of steps that depend on the image they meet.
namespace texelview {

/// The size of the image that reaches a step; empty when an earlier step cannot run.
std::optional<texel::Size> sizeBefore(texel::Size source, std::span<const texel::Step> steps, int index);

/// For a step with ImageTool::Rectangle.
texel::Rect rectangleOf(const texel::Step& step);
/// The rectangle is moved, and then cut, as needed to lie within the image.
texel::Step withRectangle(texel::Step step, texel::Rect rectangle, texel::Size input);

texel::StepKind stepWithTool(texel::ImageTool tool);

/// Which step a failure's message is about, and the cause alone.
struct StepFailure {
    int index = 0;
    QString cause;
};
StepFailure blame(texel::Size source, std::span<const texel::Step> steps, const QString& message,
                  const texel::KernelReport* kernel = nullptr);

/// Null for any other failure.
std::shared_ptr<const texel::KernelReport> failedKernelOf(const std::exception_ptr& failure);

/// A white balance as a photographer sets it. Both run from about -100 to 100.
struct Cast {
    double temperature = 0;
    double tint = 0;

    static Cast of(const texel::Step& balance);
    /// They keep a grey's luminance.
    std::vector<double> gains() const;
};

/// The gains that make a colour grey; empty if one of its channels is not positive.
std::optional<std::vector<double>> gainsToGrey(const std::array<double, 3>& color);

} // namespace texelview
