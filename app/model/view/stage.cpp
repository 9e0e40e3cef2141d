#include "model/view/stage.h"
#include "base/messages.h"
#include "core/effects/step_changes.h"
#include "core/stacks/projection.h"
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

io::Recipe linedUpStepsOf(const Document& document) {
    try {
        return movingStepsOf(document.steps().recipe(), document.image().info.size);
    } catch (const Error&) {
        return {};
    }
}

/// The cells that are in view, and the level at which their pixels are no smaller than half the screen's.
SheetPlan closeupOf(const ScenePane& pane) {
    const auto [width, height] = pane.content.mosaic->tile;
    const Rect part = pane.visiblePixels();
    const Point first{part.x / width, part.y / height};
    return {{first.x, first.y, (part.right() + width - 1) / width - first.x,
             (part.bottom() + height - 1) / height - first.y},
            std::max(std::ilogb(1 / pane.zoom()), 0)};
}

} // namespace

Stage::Stage(const ImageSet& images, const ViewModel& viewModel, const Comparison& comparison,
             const Scoreboard& scoreboard, const EngineHost& engines)
    : images_(images), viewModel_(viewModel), comparison_(comparison), scoreboard_(scoreboard),
      engines_(engines) {
    include({&comparison, &comparison.probe(), &scoreboard, &arrangements_});
    connect(&scoreboard, &Scoreboard::changed, this, &Stage::changed);
    connect(&arrangements_, &Arrangements::changed, this, &Stage::changed);
    connectAll(this, &Stage::update, images, &ImageSet::listChanged, &ImageSet::currentChanged,
               &ImageSet::sidesChanged, &ImageSet::imageChanged, &ImageSet::resultChanged,
               &ImageSet::looksChanged);
    connectAll(this, &Stage::changed, comparison.comparer(), &Comparer::pairChanged, &Comparer::mapChanged,
               &Activity::ended);
    connect(&viewModel, &ViewModel::changed, this, &Stage::update);
    connect(&engines, &EngineHost::changed, this, &Stage::update);
}

void Stage::update() {
    std::vector<PaneWish> wishes;
    if (viewModel_.state().stack != StackView::Frame || !images_.overlays().empty())
        for (const Showing& showing : showings())
            wishes.push_back(showing.wishIn(viewModel_.state()));
    // A tool works on the frame as it is.
    if (std::ranges::any_of(images_.all(), &Document::isStopped))
        wishes.clear();
    arrangements_.want(engines_.engine(), wishes);
    emit changed();
}

Showing Stage::showingOf(const ImageVersion& image) const {
    const Document& document = *image.document;
    Subject subject = image.subjectOn(engines_.engine());
    if (!image.isResult)
        subject.recipe =
            document.linesUp() && !document.hasFailed() ? linedUpStepsOf(document) : io::Recipe{};
    const auto holdsStack = [](const Document* each) { return isStack(each->image().info); };
    return {subject,
            image.look(),
            images_.overlaysOn(document),
            {},
            std::ranges::any_of(images_.pictures(), holdsStack)};
}

std::vector<Showing> Stage::showings() const {
    const ViewState& view = viewModel_.state();
    std::vector<Showing> all;
    for (const ImageVersion& side : sidesShown()) {
        all.push_back(showingOf(side));
        if (view.showsMaps() && all.size() > 1)
            all.back().errors = {all[0].image, view.matching, view.map, view.gain};
    }
    if (view.mode == ViewMode::Difference && !all.empty())
        all.erase(all.begin());
    return all;
}

QString Stage::problem() const {
    for (int pane = 0; const PaneContent& content : contents()) {
        if (const QString& problem = arrangements_.of(pane++).problem; !problem.isEmpty())
            return problem;
        for (const Stratum& stratum : content.strata)
            if (stratum.overlay && !stratum.overlay->problem.isEmpty())
                return stratum.name + ": " + stratum.overlay->problem;
    }
    return {};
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
        return {{images_.currentPicture(), true}};
    if (viewModel_.state().mode != ViewMode::Grid || images_.pictures().size() == 1)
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
    const QString label =
        tr("%1 against %2").arg(sides[0].label(namesFrames()), sides[1].label(namesFrames()));
    return {.picture = comparison_.comparer().map(),
            .label = comparison_.comparer().mapIsCurrent() ? label : tr("%1 (updating)").arg(label),
            .aspect = aspectOf(sides[0])};
}

std::vector<PaneContent> Stage::contents() const {
    std::vector<PaneContent> contents = frameContents();
    const std::vector<Showing> all = showings();
    for (int i = 0; i < std::ssize(contents); ++i) {
        PaneContent& content = contents[i];
        const auto& [arrangement, isCurrent, problem, progress] = arrangements_.of(i);
        if (const QString& news = isCurrent ? problem : progress; !news.isEmpty()) {
            content.picture = {};
            content.label += '\n' + news;
        } else if (content.picture) {
            all[i].dress(content, arrangement);
        }
        content.isMap |= all[i].errors && content.mosaic;
        content.footer.textScale = textScale_;
    }
    return contents;
}

std::vector<PaneContent> Stage::frameContents() const {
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
                        side.label(namesFrames());
        if (const auto& moment = side.document->image().moment;
            moment && namesFrames() && !projects(side.request().recipe))
            label += QString(" · %1 · %2, %3")
                         .arg(io::timeText(moment->seconds), QString(moment->type), bytesText(moment->bytes));
        if (!side.document->isReadable())
            label += '\n' + side.document->image().failure;
        else if (side.isResult && side.document->hasFailed())
            label = tr("%1, out of date").arg(label);
        else if (!side.picture().isExact)
            label = tr("%1, preview").arg(label);
        const bool isOnEngine = side.document->engine() == engines_.engine();
        PaneValues values =
            paneValuesFor(side.picture().surface.format(), side.document->image().opening, side.look());
        values.look.marksNonFinite =
            side.isResult ? side.document->mayShowNonFinite() : side.document->image().nonFinitePixels > 0;
        contents.push_back({isOnEngine ? side.picture() : DisplayImage{}, label, values,
                            side.document->linesUp() || (isPaired && viewModel_.state().matching.resizesB)});
        contents.back().aspect = aspectOf(side);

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
    // An image must not be seen under the overlay of the one before.
    for (int i = 0; i < std::ssize(all); ++i)
        if (!arrangements_.of(i).isCurrent && arrangements_.of(i).progress.isEmpty())
            return {};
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
        if (pane.content.mosaic && !part.empty())
            arrangements_.lookAt(int(std::min(i, scene.panes.size() - 1)), closeupOf(pane));
        else if (sides[i].isResult && !part.empty())
            sides[i].document->setVisiblePart(
                {part.x / width, part.y / height, part.width / width, part.height / height});
    }
}

} // namespace texelview
