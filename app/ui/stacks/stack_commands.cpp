#include "base/messages.h"
#include "core/stacks/projection.h"
#include "ui/stacks/stack_controls.h"

#include <texel/stack.h>

namespace texelview {

using namespace texel;

namespace {

bool hasChannels(const Document* document) {
    const io::Axis* channels = io::axisNamed(document->image().info.axes, 'C');
    return channels && channels->length > 1 &&
           (channels->indexesFrames || !isPhoto(document->image().info.pixelFormat));
}

/// For every stack of its shape, so that those that are compared stay comparable.
void toggleProjection(const ImageSet& images) {
    const Document& leader = *stackInView(images);
    const bool removes = projects(leader.steps().recipe());
    for (Document* document : images.pictures()) {
        io::Recipe recipe = document->steps().recipe();
        if (io::shapeOf(document->image().info.axes) != io::shapeOf(leader.image().info.axes))
            continue;
        std::erase_if(recipe.steps, [](const Step& step) { return projectionOf(step).has_value(); });
        // First, so that the other steps run once and not on each slice.
        if (!removes)
            recipe.steps.insert(recipe.steps.begin(), makeStep("project"));
        document->steps().set(recipe);
    }
}

} // namespace

Document* stackInView(const ImageSet& images) {
    std::vector<Document*> all = images.pictures();
    if (!all.empty())
        all.insert(all.begin(), images.currentPicture());
    const auto found =
        std::ranges::find_if(all, [](const Document* each) { return each && isStack(each->image().info); });
    return found == all.end() ? nullptr : *found;
}

QString axesTakenWhole(const Document& stack, const ViewState& view) {
    const io::Axes axes = io::frameAxesOf(stack.image().info.axes);
    QString letters = view.stack == StackView::Composite ? "C" : "";
    if (view.stack == StackView::Mosaic)
        letters = io::axisNamed(stack.image().info.axes, view.tilesAlong) ? QString(view.tilesAlong)
                                                                          : io::lettersOf(axes);
    const io::Axes left = axesOfResult({stack.image(), stack.steps().recipe()});
    for (const io::Axis& axis : axes)
        if (view.mode == ViewMode::Single && !io::axisNamed(left, axis.letter))
            letters += axis.letter;
    return letters;
}

void goAlong(Opener& opener, Document& stack, char axis, int place) {
    const io::Part part = opener.wantedPartOf(stack);
    opener.reopen(stack, io::frameAt(io::frameAxesOf(stack.image().info.axes), part.frame, axis, place),
                  part.layer);
}

bool mayBeComposite(const Document& stack) {
    const io::FileInfo& info = stack.image().info;
    return channelLooksOf(info, {}).size() > 1 && (!isPhoto(info.pixelFormat) || info.layersAreBands);
}

void toggleStackView(ViewModel& viewModel, StackView view) {
    ViewState next = viewModel.state();
    next.stack = next.stack == view ? StackView::Frame : view;
    if (next.stack == StackView::Mosaic || viewModel.state().stack == StackView::Mosaic) {
        next.zoom.reset();
        next.clearMarks();
    }
    viewModel.setState(next);
}

void fillStackMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, Opener& opener) {
    const auto isIn = [&](StackView view) { return [&, view] { return viewModel.state().stack == view; }; };
    const auto hasStack = [&] { return stackInView(images) != nullptr; };
    menu.add("mosaic", Text::tr("&Mosaic of all frames or channels"), "Shift+M",
             [&] { toggleStackView(viewModel, StackView::Mosaic); })
        .shortly(Text::tr("Mosaic"))
        .enabledIf([=] { return hasStack() || isIn(StackView::Mosaic)(); })
        .checkedIf(isIn(StackView::Mosaic))
        .alsoCalled(Text::tr("montage tiles contact sheet batch feature maps"));
    menu.add("composite", Text::tr("&Composite of the channels"), "Shift+X",
             [&] { toggleStackView(viewModel, StackView::Composite); })
        .shortly(Text::tr("Composite"))
        .enabledIf([=, &images] {
            return std::ranges::any_of(images.pictures(), hasChannels) || isIn(StackView::Composite)();
        })
        .checkedIf(isIn(StackView::Composite))
        .alsoCalled(Text::tr("merge false colour fluorescence"));
    menu.add("projection", Text::tr("Maximum &projection"), "Shift+Z", [&] { toggleProjection(images); })
        .shortly(Text::tr("Project"))
        .enabledIf(hasStack)
        .checkedIf([=, &images] { return hasStack() && projects(stackInView(images)->steps().recipe()); })
        .alsoCalled(Text::tr("MIP Z stack"));
    menu.add("scaleBar", Text::tr("&Scale bar"), "",
             [&] { viewModel.set(&ViewState::showsScaleBar, !viewModel.state().showsScaleBar); })
        .checkedIf([&] { return viewModel.state().showsScaleBar; });
    menu.addSeparator();
    menu.add("layOver", Text::tr("&Lay B over the other images"), "Shift+L",
             [&] { opener.layOver(*images.side(1).document); })
        .shortly(Text::tr("B as overlay"))
        .enabledIf([&] { return images.side(0).document != images.side(1).document; })
        .alsoCalled(Text::tr("overlay mask labels segmentation heat map flow"));
    const auto isShown = [](const Document* each) { return each->overlay()->isShown; };
    menu.add("showOverlays", Text::tr("Show the &overlays"), "Shift+H",
             [=, &images] {
                 const bool shows = std::ranges::none_of(images.overlays(), isShown);
                 for (Document* each : images.overlays()) {
                     OverlayStyle style = *each->overlay();
                     style.isShown = shows;
                     each->setOverlay(style);
                 }
             })
        .enabledIf([&] { return !images.overlays().empty(); })
        .checkedIf([=, &images] { return std::ranges::any_of(images.overlays(), isShown); });
}

void takeClick(Workspace& workspace, Opener& opener, const Scene& scene, int pane, QPointF pixel) {
    const PaneContent& content = scene.panes.at(pane).content;
    ViewState view = workspace.viewModel.state();
    const std::vector<ImageVersion> shown = workspace.stage.sidesShown();
    if (const std::optional<int> index = content.mosaic ? content.mosaic->tileAt(pixel) : std::nullopt) {
        const Slice& slice = content.mosaic->slices[*index];
        Document& document = *shown.at(view.mode == ViewMode::Difference ? 1 : pane).document;
        const io::Axes& axes = document.image().info.axes;
        int frame = document.image().part.frame;
        for (const io::Axis& axis : io::frameAxesOf(content.mosaic->axes))
            frame = io::frameAt(axes, frame, axis.letter,
                                io::placeAlong(content.mosaic->axes, slice.part.frame, axis.letter));
        opener.reopen(document, frame, slice.part.layer);
        view.channel = slice.channel < 0 ? view.channel : Channel(int(Channel::Red) + slice.channel);
        view.stack = StackView::Frame;
        view.zoom.reset();
    } else if (!content.mosaic && workspace.axisProfile.axis() != 0 && shown[0].picture()) {
        const Size first = shown[0].picture().size;
        const Point at{int(std::floor(pixel.x() * first.width / content.picture.size.width)),
                       int(std::floor(pixel.y() * first.height / content.picture.size.height))};
        view.plotted = Rect::of(first).contains(at) ? std::optional(at) : std::nullopt;
    }
    workspace.viewModel.setState(view);
}

} // namespace texelview
