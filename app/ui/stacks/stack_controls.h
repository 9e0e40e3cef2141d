#pragma once

#include "model/files/opener.h"
#include "model/live/live_documents.h"
#include "model/view/workspace.h"
#include "ui/widgets/commands.h"

namespace texelview {

// Under the list of images. Each shows only for those that need it.

/// The ways to see a stack, the names of an array's axes, and a slider for each axis.
QWidget* makeAxisControls(ImageSet& images, ViewModel& viewModel, Opener& opener, const Commands& commands);
/// The colours and ranges of a composite.
QWidget* makeChannelControls(const ImageSet& images, const ViewModel& viewModel, Looks& looks);
QWidget* makeOverlayControls(ImageSet& images, const Stage& stage);
/// The past updates of a live image.
QWidget* makeHistoryControls(const ImageSet& images, Opener& opener, LiveDocuments& live);

/// The stack that those are for: the image being edited, or else the first. Null if none is open.
Document* stackInView(const ImageSet& images);

/// The letters of its axes along which nothing that is shown would change.
QString axesTakenWhole(const Document& stack, const ViewState& view);
void goAlong(Opener& opener, Document& stack, char axis, int place);
bool mayBeComposite(const Document& stack);
void toggleStackView(ViewModel& viewModel, StackView view);

/// The ways to draw an overlay.
struct OverlayManner {
    QString title;
    std::optional<OverlayKind> kind;
    bool drawsLines;
};
QList<OverlayManner> overlayManners();
/// Its place among those; -1 while its kind is being found.
int mannerShown(const std::vector<PaneContent>& contents, const Document& overlay);

void fillStackMenu(CommandMenu& menu, ImageSet& images, ViewModel& viewModel, Opener& opener);
/// Opens a mosaic's tile, or plots a stack's pixel.
void takeClick(Workspace& workspace, Opener& opener, const Scene& scene, int pane, QPointF pixel);

} // namespace texelview
