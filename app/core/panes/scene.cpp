#include "core/panes/scene.h"

#include <cmath>

namespace texelview {

using namespace texel;

namespace {

/// Columns and rows.
Size gridOf(ViewMode mode, int count) {
    if (mode == ViewMode::Wipe || mode == ViewMode::Flicker || count <= 1)
        return {1, 1};
    const int columns = mode == ViewMode::Stacked ? 1 : int(std::ceil(std::sqrt(count)));
    return {columns, (count + columns - 1) / columns};
}

/// A subject's zoom as a multiple of the first one's.
double relativeZoom(const ViewState& view, const PaneContent& reference, const PaneContent& content) {
    const DisplayImage& first = reference.picture;
    const DisplayImage& picture = content.picture;
    if (!(view.matchSizes || content.matchesFirst) || !first)
        return 1;
    return std::min(first.size.width * reference.aspect / (picture.size.width * content.aspect),
                    double(first.size.height) / picture.size.height);
}

/// What the largest subject covers at a zoom of 1.
QSizeF extent(const ViewState& view, const std::vector<PaneContent>& contents) {
    QSizeF largest(1, 1);
    for (const PaneContent& content : contents)
        if (const DisplayImage& picture = content.picture)
            largest = largest.expandedTo(QSizeF(picture.size.width * content.aspect, picture.size.height) *
                                         relativeZoom(view, contents[0], content));
    return largest;
}

bool keepsPixelsWhole(double zoom) {
    return std::exp2(std::round(std::log2(zoom))) == zoom || std::round(zoom) == zoom;
}

double fittingZoom(QSizeF image, Size cell, Size grid, int margin) {
    const auto within = [&](int across, int down) {
        return std::min(std::max(cell.width - 2 * margin - across, 1) / image.width(),
                        std::max(cell.height - 2 * margin - down, 1) / image.height());
    };
    const double zoom = within(grid.width > 1 ? gutter : 0, grid.height > 1 ? gutter : 0);
    // Pixels that stay whole are worth more than the gutter.
    const double tight = within(0, 0);
    return keepsPixelsWhole(tight) ? tight : zoom;
}

int footerFor(const std::vector<PaneContent>& contents, Size cell) {
    constexpr double scoreWidth = 104;
    double height = 0;
    for (const PaneContent& content : contents) {
        const auto& [isShown, scores, problem, bytes, scale] = content.footer;
        const int across = std::max(int(cell.width / scale / scoreWidth), 1);
        const double lines =
            1 + std::max(std::ceil(double(scores.size()) / across), problem.isEmpty() ? 0.0 : 1.0);
        if (isShown)
            height = std::max(height, (footerLine * lines + 8) * scale);
    }
    return std::min(int(height), cell.height * 3 / 5);
}

/// The height that fitted pictures of this size give up, so that their labels need not cover them.
int labelBand(const Scene& scene, const std::vector<PaneContent>& contents, Size room, QSizeF picture) {
    if (scene.view.zoom || scene.view.margin > 0 || scene.footer > 0 || contents.size() < 2)
        return 0;
    const double scale = contents[0].footer.textScale;
    const int band = int(std::ceil(26 * scale));
    const bool hasRoom =
        room.height - picture.height() >= 2 * band || room.width - picture.width() >= 2 * 240 * scale;
    return hasRoom || room.height < 8 * band ? 0 : band;
}

/// The same for the colour bar of a mosaic, under which a whole tile could hide.
int barBand(const Scene& scene, const std::vector<PaneContent>& contents, Size room, QSizeF picture) {
    const auto hasBar = [](const PaneContent& each) {
        return each.mosaic && (each.isMap || (each.picture && each.picture.surface.format().isData()));
    };
    if (scene.view.zoom || scene.footer > 0 || std::ranges::none_of(contents, hasBar))
        return 0;
    const double scale = contents[0].footer.textScale;
    const int band = int(std::ceil(44 * scale));
    const bool hasRoom =
        room.height - picture.height() >= 2 * band || room.width - picture.width() >= 2 * 84 * scale;
    return hasRoom || room.height < 5 * band ? 0 : band;
}

Size cellOf(Size size, Size grid) {
    return {std::max(size.width / grid.width, 1), std::max(size.height / grid.height, 1)};
}

/// The square one, unless another shows the pictures far larger, as in a low and wide frame.
Size bestGrid(Size size, const ViewState& view, const std::vector<PaneContent>& contents) {
    const int count = int(contents.size());
    const auto zoomIn = [&](Size grid) {
        const Size cell = cellOf(size, grid);
        return fittingZoom(extent(view, contents), {cell.width, cell.height - footerFor(contents, cell)},
                           grid, 0);
    };
    Size best = gridOf(view.mode, count);
    double toBeat = 1.2 * zoomIn(best);
    for (int rows = 1; view.mode == ViewMode::Grid && rows < gridOf(view.mode, count).height; ++rows) {
        if (const Size grid{(count + rows - 1) / rows, rows}; zoomIn(grid) > toBeat) {
            best = grid;
            toBeat = zoomIn(grid);
        }
    }
    return best;
}

/// They leave out the cells of a mosaic that have no tile.
std::vector<Rect> clipsOf(const ScenePane& pane) {
    const Mosaic* mosaic = pane.content.mosaic.get();
    if (!mosaic || mosaic->count() % mosaic->columns == 0)
        return {pane.clip};
    const Point past = mosaic->cornerOf(mosaic->count());
    const QPointF corner = pane.toFrame(QPointF(past.x, past.y));
    const Rect clip = pane.clip;
    const int right = int(std::clamp<double>(std::ceil(corner.x() - 0.5), clip.x, clip.right()));
    const int top = int(std::clamp<double>(std::ceil(corner.y() - 0.5), clip.y, clip.bottom()));
    return {{clip.x, clip.y, clip.width, top - clip.y}, {clip.x, top, right - clip.x, clip.bottom() - top}};
}

QPointF middleOf(Rect area) {
    return {area.x + area.width / 2.0, area.y + area.height / 2.0};
}

ViewState centredOn(ViewState view, QPointF centre) {
    view.centre = {std::clamp(centre.x(), 0.0, 1.0), std::clamp(centre.y(), 0.0, 1.0)};
    return view;
}

} // namespace

void PaneContent::listRanged(std::vector<RangedPane>& panes) {
    panes.push_back({isMap || values.look.tint ? Surface{} : picture.surface, values});
    for (Stratum& stratum : strata)
        panes.push_back({stratum.sheet.whole.surface, stratum.values});
}

std::vector<Pane> ScenePane::enginePanes() const {
    if (!content.picture)
        return {};
    const std::vector<Rect> clips = clipsOf(*this);
    const Rect visible = visiblePixels();
    const Size size = content.picture.size;
    const QRectF inView(double(visible.x) / size.width, double(visible.y) / size.height,
                        double(visible.width) / size.width, double(visible.height) / size.height);
    std::vector<Pane> result;
    const auto add = [&](const Sheet& sheet, Pane pane) {
        const bool isClose =
            sheet.closeup && sheet.closeup.part.adjusted(-1e-9, -1e-9, 1e-9, 1e-9).contains(inView);
        const auto& [surface, whole, part, isExact] = isClose ? sheet.closeup : sheet.whole;
        pane.image = surface;
        pane.placement = {placement.x + part.x() * placement.width, placement.y + part.y() * placement.height,
                          part.width() * placement.width, part.height() * placement.height};
        for (const Rect& each : clips)
            result.emplace_back(pane).clip = each;
    };
    add({content.picture, content.closeup}, {.values = content.values.look});
    for (const Stratum& stratum : content.strata)
        if (stratum.sheet.whole && !stratum.isArrows())
            add(stratum.sheet, {.values = stratum.values.look,
                                .blend = stratum.blend,
                                .opacity = stratum.opacity,
                                .outline = stratum.drawsLines && stratum.blend != Blend::Over
                                               ? int(std::lround(2 * content.footer.textScale))
                                               : 0});
    return result;
}

QPointF ScenePane::toImage(QPointF point) const {
    return {(point.x() - placement.x) / pixel().width(), (point.y() - placement.y) / pixel().height()};
}

QPointF ScenePane::toUnit(QPointF point) const {
    const QPointF own = toImage(point) - QPointF(content.shift.x, content.shift.y);
    return {own.x() / content.picture.size.width, own.y() / content.picture.size.height};
}

QPointF ScenePane::toFrame(QPointF point) const {
    return {point.x() * pixel().width() + placement.x, point.y() * pixel().height() + placement.y};
}

Rect ScenePane::visiblePixels() const {
    if (!content.picture)
        return {};
    const Size size = content.picture.size;
    const QRectF shown(toImage(QPointF(clip.x, clip.y)), toImage(QPointF(clip.right(), clip.bottom())));
    const QRect pixels = (shown & QRectF(0, 0, size.width, size.height)).toAlignedRect();
    return intersection({pixels.x(), pixels.y(), pixels.width(), pixels.height()}, Rect::of(size));
}

double Scene::zoom() const {
    const auto first =
        std::ranges::find_if(panes, [](const ScenePane& pane) { return bool(pane.content.picture); });
    return first != panes.end() ? first->zoom() : view.zoom.value_or(1);
}

const ScenePane* Scene::paneAt(QPointF point) const {
    const ScenePane* found = nullptr;
    for (const ScenePane& pane : panes)
        if (pane.content.picture && (!found || pane.clip.contains({int(point.x()), int(point.y())})))
            found = &pane;
    return found;
}

std::vector<Pane> Scene::enginePanes() const {
    std::vector<Pane> result;
    for (const ScenePane& pane : panes)
        std::ranges::move(pane.enginePanes(), std::back_inserter(result));
    return result;
}

ViewState Scene::panned(QPointF anchor, QPointF distance) const {
    const ScenePane* pane = paneAt(anchor);
    if (!pane)
        return view;
    ViewState next = centredOn(view, view.centre - QPointF(distance.x() / pane->placement.width,
                                                           distance.y() / pane->placement.height));
    next.zoom = std::clamp(zoom(), zoomRange.low, zoomRange.high);
    return next;
}

ViewState Scene::zoomed(QPointF anchor, double newZoom) const {
    const ScenePane* pane = paneAt(anchor);
    if (!pane)
        return view;
    newZoom = std::clamp(newZoom, zoomRange.low, zoomRange.high);
    const QPointF offset = (anchor - middleOf(pane->area)) * (1 - zoom() / newZoom);
    ViewState next = centredOn(
        view, view.centre + QPointF(offset.x() / pane->placement.width, offset.y() / pane->placement.height));
    next.zoom = newZoom;
    return next;
}

Scene layOut(Size size, const ViewState& view, std::vector<PaneContent> contents) {
    Scene scene{size, view};
    if (!view.zoom)
        scene.view.centre = {0.5, 0.5};
    const int count = int(contents.size());
    const Size grid = bestGrid(size, view, contents);
    const Size cell = cellOf(size, grid);
    scene.footer = footerFor(contents, cell);
    const Size room{cell.width, cell.height - scene.footer};
    const QSizeF largest = extent(view, contents);
    double zoom = view.zoom.value_or(fittingZoom(largest, room, grid, view.margin));
    const int above = labelBand(scene, contents, room, largest * zoom);
    if (const int below = barBand(scene, contents, room, largest * zoom);
        below > 0 || (above > 0 && !keepsPixelsWhole(zoom))) {
        zoom = fittingZoom(largest, {room.width, room.height - above - below}, grid, 0);
        const double spare = (room.height - largest.height() * zoom) / 2;
        scene.view.centre.ry() +=
            (std::max(below - spare, 0.0) - std::max(above - spare, 0.0)) / (largest.height() * zoom);
    }

    for (int i = 0; i < count; ++i) {
        const int place = i % int(grid.pixels());
        const Rect area{place % grid.width * cell.width, place / grid.width * cell.height, room.width,
                        room.height};
        ScenePane pane{contents[i], area, area};
        if (view.mode == ViewMode::Wipe && count == 2) {
            const int divider = int(std::lround(view.wipe * size.width));
            pane.clip = i == 0 ? Rect{0, 0, divider, size.height}
                               : Rect{divider, 0, size.width - divider, size.height};
        }
        if (view.mode == ViewMode::Flicker && count == 2 && i != int(view.flickerShowsB))
            pane.clip = {};
        if (const DisplayImage& picture = pane.content.picture) {
            const double own = zoom * relativeZoom(view, contents[0], pane.content);
            const QSizeF shown(picture.size.width * own * pane.content.aspect, picture.size.height * own);
            const QPointF corner =
                middleOf(area) -
                QPointF(scene.view.centre.x() * shown.width(), scene.view.centre.y() * shown.height()) -
                QPointF(pane.content.shift.x * pane.content.aspect, pane.content.shift.y) * own;
            // On the screen's grid, so that 100% shows every pixel as it is.
            pane.placement = {std::floor(corner.x() + 0.25), std::floor(corner.y() + 0.25), shown.width(),
                              shown.height()};
        }
        scene.panes.push_back(std::move(pane));
    }
    return scene;
}

Size naturalSize(const ViewState& view, const std::vector<PaneContent>& contents) {
    const Size grid = gridOf(view.mode, int(contents.size()));
    const QSizeF cell = extent(view, contents);
    return checkedSize(std::ceil(cell.width() - 1e-6) * grid.width,
                       std::ceil(cell.height() - 1e-6) * grid.height);
}

} // namespace texelview
