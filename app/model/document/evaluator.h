#pragma once

#include "io/recipes/recipe.h"
#include "model/document/display_image.h"
#include "model/sources/loaded_image.h"

#include <texel/pipeline.h>

namespace texelview {

/// A document's pixels on an engine, and what lies between its steps. It runs on the document's job thread.
class Evaluator {
public:
    /// Whatever has become ready; the rest is empty.
    struct Progress {
        DisplayImage original;

        DisplayImage preview;
        texel::RunResult run;
        /// With a preview or a run, if it was asked for and the steps move pixels.
        DisplayImage linedUp;
    };

    /// With a canvas, what it reports lies on that.
    Evaluator(const texel::Engine& engine, std::optional<texel::Rect> canvas)
        : engine_(engine), canvas_(canvas), exact_(engine, SIZE_MAX), preview_(engine, SIZE_MAX),
          linedUp_(engine, SIZE_MAX) {}

    /// Reports the upload if there is one, a preview of the visible part if the steps are slow, and the
    /// result. Only that of the whole recipe is put on the canvas.
    void run(const LoadedImage& image, const io::Recipe& steps, bool isWhole, bool linesUp, QRectF visible,
             const std::stop_token& stop, const std::function<void(const Progress&)>& report);

private:
    texel::Surface uploaded(const LoadedImage& image) const;

    texel::Engine engine_;
    std::optional<texel::Rect> canvas_;
    /// The last one, which keeps its images from being read again.
    io::Recipe recipe_;
    texel::Surface source_;
    FileStamp revision_;
    texel::Pipeline exact_;
    texel::Pipeline preview_;
    texel::Pipeline linedUp_;
};

} // namespace texelview
