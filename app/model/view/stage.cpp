#include "model/view/stage.h"
#include "core/batch/step_changes.h"
#include <texel/error.h>

namespace texelview {

using namespace texel;

namespace {

double aspectOf(const ImageVersion& version) {
    const Document& document = *version.document;
    const Frame& image = document.image();
    try {
        return version.isResult || document.linesUp()
                   ? pixelAspectAfter(image.metadata.pixelAspect, image.info.size, document.steps().steps())
                   : image.metadata.pixelAspect;
    } catch (const Error&) {
        // The step's card says why it cannot run.
        return image.metadata.pixelAspect;
    }
}

} // namespace

Stage::Stage(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
             const Scoreboard& scoreboard, const EngineHost& engines)
    : images_(images), viewModel_(viewModel), comparison_(comparison), scoreboard_(scoreboard),
      engines_(engines) {
    include({&comparison, &comparison.probe(), &scoreboard});
    connect(&scoreboard, &Scoreboard::changed, this, &Stage::changed);
    connectAll(this, &Stage::changed, images, &ImageSet::listChanged, &ImageSet::currentChanged,
               &ImageSet::sidesChanged, &ImageSet::imageChanged, &ImageSet::resultChanged);
    connectAll(this, &Stage::changed, comparison.comparer(), &Comparer::pairChanged, &Comparer::mapChanged,
               &Activity::ended);
    connect(&viewModel, &ViewModel::changed, this, &Stage::changed);
    connect(&engines, &EngineHost::changed, this, &Stage::changed);
}

void Stage::setShowsScores(bool showsScores) {
    if (showsScores == showsScores_)
        return;
    showsScores_ = showsScores;
    emit changed();
}

std::vector<ImageVersion> Stage::sidesShown() const {
    if (!images_.current())
        return {};
    if (viewModel_.state().mode == ViewMode::Single)
        return {{images_.current(), true}};
    if (viewModel_.state().mode != ViewMode::Grid || images_.count() == 1)
        return {images_.side(0), images_.side(1)};
    std::vector sides = scoreboard_.page();
    sides.insert(sides.begin(), images_.side(0));
    return sides;
}

PaneContent Stage::mapContent(const std::vector<ImageVersion>& sides) const {
    const bool hasFailed = sides[0].document->hasFailed() || sides[1].document->hasFailed();
    PaneContent excuse;
    excuse.label = hasFailed ? tr("There is no map, as a step cannot run.") : comparison_.whyNotComparable();
    for (const ImageVersion& side : sides)
        if (!side.document->isReadable())
            excuse.label = side.document->name() + ": " + side.document->image().failure;
    if (!excuse.label.isEmpty())
        return excuse;
    const QString label = tr("%1 against %2").arg(sides[0].label(), sides[1].label());
    return {.picture = comparison_.comparer().map(),
            .label = comparison_.comparer().mapIsCurrent() ? label : tr("%1 (updating)").arg(label),
            .aspect = aspectOf(sides[0])};
}

std::vector<PaneContent> Stage::contents() const {
    const std::vector<ImageVersion> sides = sidesShown();
    if (viewModel_.state().mode == ViewMode::Difference && !sides.empty())
        return {mapContent(sides)};
    std::vector<PaneContent> contents;
    for (const ImageVersion& side : sides) {
        const bool isPaired = viewModel_.state().mode != ViewMode::Single;
        const bool isA = side == images_.side(0) && (contents.empty() || side != images_.side(1));
        QString label = (isPaired && isA                       ? "A  "
                         : isPaired && side == images_.side(1) ? "B  "
                                                               : "") +
                        side.label();
        if (!side.document->isReadable())
            label += '\n' + side.document->image().failure;
        else if (side.isResult && side.document->hasFailed())
            label = tr("%1, out of date").arg(label);
        else if (!side.picture().isExact)
            label = tr("%1, preview").arg(label);
        const bool isOnEngine = side.document->engine() == engines_.engine();
        PaneValues values = paneValuesFor(side.picture().surface.format(), side.document->image().opening,
                                          viewModel_.state().values, isA ? 0 : 1);
        values.look.marksNonFinite =
            side.isResult ? side.document->mayShowNonFinite() : side.document->image().nonFinitePixels > 0;
        contents.push_back({isOnEngine ? side.picture() : DisplayImage{}, label, values,
                            side.document->linesUp() || (isPaired && viewModel_.state().matching.resizesB)});
        contents.back().aspect = aspectOf(side);
        contents.back().footer.textScale = textScale_;
        if (isPaired && !isA && side == images_.side(1))
            contents.back().shift = comparison_.shift();
    }
    if (viewModel_.state().mode == ViewMode::Grid)
        addScores(contents, sides);
    return contents;
}

void Stage::addScores(std::vector<PaneContent>& contents, const std::vector<ImageVersion>& sides) const {
    const std::vector<Scoreboard::Result> results = scoreboard_.results();
    if (results.empty() || results.size() + 1 != contents.size())
        return;
    for (std::size_t i = 0; i < contents.size(); ++i) {
        PaneContent& pane = contents[i];
        const Document& document = *sides[i].document;
        pane.footer.isShown = !results[0].scores.empty();
        // What steps make of a file has no size.
        if (!sides[i].isResult || !document.hasActiveSteps())
            pane.footer.bytes = document.image().info.fileBytes;
        if (i == 0 || !document.isReadable())
            continue;
        const auto& [scores, problem, map, shift] = results[i - 1];
        std::tie(pane.footer.scores, pane.footer.problem, pane.shift) = std::tie(scores, problem, shift);
        if (!showsScores_)
            pane.footer.scores.clear();
        if (viewModel_.state().gridShowsMaps && map && problem.isEmpty()) {
            pane = {.picture = map,
                    .label = pane.label,
                    .values = {.side = 1},
                    .footer = pane.footer,
                    .isMap = true,
                    .aspect = contents[0].aspect};
        }
    }
}

std::optional<Scene> Stage::scene(Size size) const {
    const std::vector<PaneContent> all = contents();
    const std::vector<ImageVersion> sides = sidesShown();
    const bool isComing =
        std::ranges::any_of(sides, [](const ImageVersion& side) { return side.document->isRunning(); }) ||
        (viewModel_.state().mode == ViewMode::Difference && comparison_.comparer().isRunning());
    if (!engines_.engine() ||
        (isComing && std::ranges::any_of(all, [](const PaneContent& s) { return !s.picture; })))
        return {};
    return layOut(size, viewModel_.state(), all);
}

void Stage::limitPreviewsTo(const Scene& scene) {
    const std::vector<ImageVersion> sides = sidesShown();
    for (std::size_t i = 0; i < sides.size(); ++i) {
        ScenePane pane = scene.panes[std::min(i, scene.panes.size() - 1)];
        pane.clip = pane.area;
        const Rect part = pane.visiblePixels();
        const double width = pane.content.picture.size.width;
        const double height = pane.content.picture.size.height;
        if (sides[i].isResult && !part.empty())
            sides[i].document->setVisiblePart(
                {part.x / width, part.y / height, part.width / width, part.height / height});
    }
}

} // namespace texelview
