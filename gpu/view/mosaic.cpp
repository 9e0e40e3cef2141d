#include "plan/backend.h"

#include <texel/error.h>
#include <texel/stack.h>

namespace texel {

using namespace detail;

Format formatOfChannel(const Format& format) {
    Format own = mapFormat;
    own.depth = format.storedWhite != 0 ? Depth::F32 : format.depth;
    own.noData = format.noData;
    own.declaredRange = format.storedWhite != 0 ? Interval{0, format.white()} : format.declaredRange;
    own.channelNames = {"Y"};
    return own;
}

Surface channelOf(const Engine& engine, const Surface& image, int channel) {
    const Format& format = image.format();
    if (channel < 0 || channel >= format.channels)
        throw Error("there is no channel " + std::to_string(channel + 1));
    if (format.isData() && format.channels == 1)
        return image;
    return renumbered(engine, {Renumbering::Kind::Channel, double(channel)}, {image}, formatOfChannel(format),
                      {}, Lane::View);
}

Surface partOf(const Engine& engine, const Surface& image, Rect part) {
    const Encoding same{.depth = image.format().depth, .channels = image.format().channels};
    const Pass cut{Remap{{part.x, part.y}}, checkedRegion(part, image.size()).size(), same, same};
    const auto queue = Access::backend(engine).begin({}, Lane::View);
    PlanePtr plane = queue->run(cut, *Access::data(engine, image).plane);
    queue->finish();
    return Access::surface(engine, std::move(plane), image.format());
}

Surface mosaicOf(const Engine& engine, std::span<const Surface> strips, Size tile, int columns) {
    if (strips.empty() || columns < 1 || tile.pixels() < 1)
        throw Error("a mosaic needs frames and columns");
    const Format& format = strips[0].format();
    std::vector<PlanePtr> planes;
    int count = 0;
    for (const Surface& strip : strips) {
        if (strip.size().width != tile.width || strip.size().height % tile.height != 0 ||
            strip.format() != format)
            throw Error("the frames of a mosaic must be of one size and type");
        planes.push_back(Access::data(engine, strip).plane);
        count += strip.size().height / tile.height;
    }
    const Size grid{columns, (count + columns - 1) / columns};
    const Size size = checkedSize(double(tile.width) * grid.width, double(tile.height) * grid.height);
    {
        const auto queue = Access::backend(engine).begin({}, Lane::View);
        PlanePtr plane = queue->mosaic(planes, tile, grid);
        queue->finish();
        if (plane)
            return Access::surface(engine, std::move(plane), format);
    }

    Image whole(size, format);
    for (int first = 0; const Surface& strip : strips) {
        const int frames = strip.size().height / tile.height;
        Image frame;
        for (int cell = first; cell < (&strip == &strips.back() ? grid.pixels() : first + frames); ++cell) {
            if (cell < first + frames)
                frame = engine.download(strip, {0, (cell - first) * tile.height, tile.width, tile.height});
            whole.paste(frame, {cell % columns * tile.width, cell / columns * tile.height});
        }
        first += frames;
    }
    return engine.upload(std::move(whole).frozen());
}

} // namespace texel
