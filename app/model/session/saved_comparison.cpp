#include "model/session/saved_comparison.h"

#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"
#include "io/support/failure.h"
#include "model/compare/measures.h"

namespace texelview {

using namespace texel;
using io::Json;
using io::jsonText;

namespace {

/// A file that needs nothing of version 2 is written as version 1.
constexpr int version = 2;

template <typename Enum>
QString nameOf(Enum value, std::span<const std::string_view> names) {
    return jsonText(io::text(names[int(value)]));
}

ValueSettings valuesIn(const Json& json) {
    json.allowKeys({"range", "a", "b", "shared", "colormap", "tonemap"});
    ValueSettings values;
    if (json.has("range"))
        values.mode = RangeMode(json["range"].choice(rangeModeNames));
    for (const int side : {0, 1}) {
        const QString key = side == 0 ? "a" : "b";
        const std::vector<double> ends =
            json.has(key) ? json[key].numbers(2) : std::vector{values.ranges[0].low, values.ranges[0].high};
        if (ends[0] == ends[1])
            json[key].refuse("its ends must differ");
        values.ranges[side] = {ends[0], ends[1]};
    }
    values.isShared = !json.has("shared") || json["shared"].boolean();
    if (json.has("colormap"))
        values.map = ColorMap(json["colormap"].choice(colorMapNames));
    if (json.has("tonemap"))
        values.toneMap = ToneMap(json["tonemap"].choice(toneMapNames));
    return values;
}

QString valuesLine(const ValueSettings& values) {
    const auto ends = [&](int side) {
        return jsonText(QJsonArray{values.ranges[side].low, values.ranges[side].high});
    };
    return io::jsonLine({{"range", nameOf(values.mode, rangeModeNames)},
                         {"a", ends(0)},
                         {"b", ends(1)},
                         {"shared", jsonText(values.isShared)},
                         {"colormap", nameOf(values.map, colorMapNames)},
                         {"tonemap", nameOf(values.toneMap, toneMapNames)}});
}

std::vector<ImageRequest> imagesIn(const Json& list, const Path& folder) {
    std::vector<ImageRequest> images;
    for (const Json& image : list.items("image", 10000)) {
        image.allowKeys({"file", "frame", "layer", "data", "label", "light", "steps"});
        images.push_back({.path = io::resolvedPath(image["file"].text(), folder),
                          .recipe = io::recipeIn(image, folder),
                          .frame = image.has("frame") ? image["frame"].wholeNumber({1, 1e9}) : 1,
                          .layer = image.has("layer") ? image["layer"].text() : QString(),
                          .asData = image.has("data") && image["data"].boolean(),
                          .label = image.has("label") ? image["label"].text() : QString()});
    }
    return images;
}

QString imageList(const std::vector<ImageRequest>& images, const Path& folder) {
    QStringList blocks;
    for (const ImageRequest& image : images) {
        io::JsonFields fields{{"file", jsonText(io::storedPath(image.path, folder))}};
        if (image.frame != 1)
            fields.emplace_back("frame", jsonText(image.frame));
        if (!image.layer.isEmpty())
            fields.emplace_back("layer", jsonText(image.layer));
        if (image.asData)
            fields.emplace_back("data", "true");
        if (!image.label.isEmpty())
            fields.emplace_back("label", jsonText(image.label));
        blocks << io::jsonBlock(fields + io::recipeFields(image.recipe, folder));
    }
    return io::jsonList(blocks);
}

ViewState viewIn(const Json& json) {
    json.allowKeys({"mode", "zoom", "centre", "match_sizes", "wipe", "flicker_shows_b", "map", "gain",
                    "channel", "exposure", "pixel_values", "values", "region", "line", "resize_b"});
    ViewState view;
    const auto read = [&](const char* key, const auto& apply) {
        if (json.has(key))
            apply(json[key]);
    };
    const auto places = [](const Json& value, int count, double most) {
        std::vector<double> numbers = value.numbers(count);
        if (std::ranges::min(numbers) < 0 || std::ranges::max(numbers) > most)
            value.refuse("must be from 0 to " + io::numberText(most));
        return numbers;
    };
    read("mode", [&](const Json& v) { view.mode = ViewMode(v.choice(viewModeNames)); });
    read("zoom", [&](const Json& v) {
        if (v.isText())
            v.choice(std::array<std::string_view, 1>{"fit"});
        else
            view.zoom = v.number({zoomRange.low * 100, zoomRange.high * 100}) / 100;
    });
    read("centre", [&](const Json& v) {
        const auto n = places(v, 2, 1);
        view.centre = {n[0], n[1]};
    });
    read("match_sizes", [&](const Json& v) { view.matchSizes = v.boolean(); });
    read("resize_b", [&](const Json& v) { view.resizesB = v.boolean(); });
    read("wipe", [&](const Json& v) { view.wipe = v.number({0, 1}); });
    read("flicker_shows_b", [&](const Json& v) { view.flickerShowsB = v.boolean(); });
    read("map", [&](const Json& v) { view.map = MapKind(v.choice(mapNames())); });
    read("gain", [&](const Json& v) { view.gain = v.number(gainRange); });
    read("channel", [&](const Json& v) { view.channel = Channel(v.choice(channelNames)); });
    read("exposure", [&](const Json& v) { view.exposure = v.number(exposureRange); });
    read("pixel_values", [&](const Json& v) { view.showsPixelValues = v.boolean(); });
    read("values", [&](const Json& v) { view.values = valuesIn(v); });
    read("region", [&](const Json& v) {
        const auto n = places(v, 4, maxSide);
        view.region = Rect{int(n[0]), int(n[1]), int(n[2]), int(n[3])};
    });
    read("line", [&](const Json& v) {
        const auto n = places(v, 4, maxSide);
        view.line = QLineF(n[0], n[1], n[2], n[3]);
    });
    return view;
}

io::JsonFields viewFields(const ViewState& view) {
    io::JsonFields fields{{"mode", nameOf(view.mode, viewModeNames)},
                          {"zoom", view.zoom ? jsonText(*view.zoom * 100) : jsonText("fit")},
                          {"centre", jsonText(QJsonArray{view.centre.x(), view.centre.y()})},
                          {"match_sizes", jsonText(view.matchSizes)},
                          {"wipe", jsonText(view.wipe)},
                          {"flicker_shows_b", jsonText(view.flickerShowsB)},
                          {"map", nameOf(view.map, mapNames())},
                          {"gain", jsonText(view.gain)},
                          {"channel", nameOf(view.channel, channelNames)},
                          {"exposure", jsonText(view.exposure)},
                          {"pixel_values", jsonText(view.showsPixelValues)}};
    if (view.resizesB)
        fields.emplace_back("resize_b", "true");
    if (view.values != ValueSettings{})
        fields.emplace_back("values", valuesLine(view.values));
    if (const auto& r = view.region)
        fields.emplace_back("region", jsonText(QJsonArray{r->x, r->y, r->width, r->height}));
    if (const auto& line = view.line)
        fields.emplace_back("line", jsonText(QJsonArray{line->x1(), line->y1(), line->x2(), line->y2()}));
    return fields;
}

} // namespace

bool isComparisonFile(const Path& path) {
    return path.extension() == comparisonExtension && !path.isFolder();
}

SavedComparison parseComparison(const QString& text, const Path& folder) {
    const Json root = Json::parse(text, version);
    root.allowKeys({"version", "images", "a", "b", "current", "view", "parked"});
    SavedComparison comparison;
    comparison.images = imagesIn(root["images"], folder);
    if (root.has("parked"))
        comparison.parked = imagesIn(root["parked"], folder);
    if (comparison.images.empty())
        root["images"].refuse("there must be at least one");
    const auto index = [&](const Json& value) {
        return value.wholeNumber({1, double(comparison.images.size())}) - 1;
    };
    for (const int i : {0, 1}) {
        const Json side = root[i == 0 ? "a" : "b"];
        side.allowKeys({"image", "result"});
        comparison.sides[i] = {index(side["image"]), side["result"].boolean()};
    }
    comparison.current = root.has("current") ? index(root["current"]) : 0;
    comparison.view = viewIn(root["view"]);
    return comparison;
}

SavedComparison readComparison(const Path& path) {
    return io::namingFile(path, [&] { return parseComparison(io::readText(path), io::baseFolderOf(path)); });
}

void writeComparison(const Path& path, const SavedComparison& comparison) {
    const Path folder = io::baseFolderOf(path);
    if (std::ranges::any_of(comparison.images, &Path::isEmpty, &ImageRequest::path))
        throw Error(path.bytes() + ": a pasted image has no file to refer to; save it first");
    const auto side = [&](int i) {
        return io::jsonLine({{"image", jsonText(comparison.sides[i].image + 1)},
                             {"result", jsonText(comparison.sides[i].isResult)}});
    };
    const bool fitsVersion1 = comparison.view.values == ValueSettings{} && !comparison.view.resizesB &&
                              comparison.parked.empty() &&
                              std::ranges::none_of(comparison.images, [](const ImageRequest& image) {
                                  return image.asData || !image.label.isEmpty();
                              });
    io::JsonFields fields{{"version", jsonText(fitsVersion1 ? 1 : version)},
                          {"images", imageList(comparison.images, folder)},
                          {"a", side(0)},
                          {"b", side(1)},
                          {"current", jsonText(comparison.current + 1)},
                          {"view", io::jsonBlock(viewFields(comparison.view))}};
    if (!comparison.parked.empty())
        fields.emplace_back("parked", imageList(comparison.parked, folder));
    io::writeFile(path, io::jsonBlock(fields).toUtf8() + '\n', true);
}

} // namespace texelview
