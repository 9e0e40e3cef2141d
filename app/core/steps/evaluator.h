#pragma once

#include "core/sources/source.h"
#include "core/view/display_image.h"
#include "io/recipes/recipe.h"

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

    struct Request {
        Frame image;
        io::Recipe recipe;
        /// Only the result of the whole recipe is put on the canvas.
        bool isWhole = true;
        bool linesUp = false;
        /// The part that a preview covers; empty if there is to be none.
        std::optional<QRectF> visible;
    };

    /// Reports the upload if there is one, and then the result; or if the steps are slow, a preview instead.
    void run(const Request& request, const std::stop_token& stop,
             const std::function<void(const Progress&)>& report);

private:
    texel::Engine engine_;
    std::optional<texel::Rect> canvas_;
    /// The last one, which keeps its images from being read again.
    io::Recipe recipe_;
    texel::Surface source_;
    Revision revision_;
    /// What the steps after a projection start from.
    std::pair<texel::Image, texel::Surface> projection_;
    texel::Pipeline exact_;
    texel::Pipeline preview_;
    texel::Pipeline linedUp_;
};

} // namespace texelview
