#include "core/saved/saved_comparison.h"

#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"
#include "io/support/failure.h"

namespace texelview {

using namespace texel;
using io::Json;
using io::jsonText;

namespace {

/// A file is written as the lowest version that has all its keys.
constexpr int version = 5;

io::TakenAs takenAsIn(const Json& image) {
    const auto isSet = [&](const char* key) { return image.has(key) && image[key].boolean(); };
    if (isSet("data") && isSet("picture"))
        image["picture"].refuse("contradicts \"data\"");
    return isSet("data") ? io::TakenAs::Data : isSet("picture") ? io::TakenAs::Picture : io::TakenAs::ByFile;
}

int versionFor(const SavedComparison& comparison) {
    int least = std::max(leastVersionFor(comparison.view), comparison.parked.empty() ? 1 : 2);
    for (const auto* images : {&comparison.images, &comparison.parked}) {
        for (const ImageRequest& image : *images) {
            const bool isPlain = image.part.takenAs == io::TakenAs::ByFile && image.label.isEmpty();
            const bool hasLook =
                image.look || image.originalLook || image.overlay || !image.part.axes.isEmpty();
            least = std::max(least, image.part.raw                               ? 5
                                    : hasLook                                    ? 4
                                    : image.part.takenAs == io::TakenAs::Picture ? 3
                                    : isPlain                                    ? 1
                                                                                 : 2);
        }
    }
    return least;
}

std::vector<ImageRequest> imagesIn(const Json& list, const Path& folder, int most) {
    std::vector<ImageRequest> images;
    for (const Json& image : list.items("image", most)) {
        image.allowKeys({"file", "frame", "layer", "data", "picture", "label", "light", "steps", "axes",
                         "look", "original_look", "overlay", "yuv"});
        images.push_back({.path = io::resolvedPath(image["file"].text(), folder),
                          .recipe = io::recipeIn(image, folder),
                          .part = {image.has("frame") ? image["frame"].wholeNumber({1, 1e9}) : 1,
                                   image.has("layer") ? image["layer"].text() : QString(), takenAsIn(image)},
                          .label = image.has("label") ? image["label"].text() : QString()});
        ImageRequest& request = images.back();
        if (image.has("axes"))
            request.part.axes = image["axes"].placing(
                [letters = image["axes"].text()] { return io::checkedLetters(letters); });
        if (image.has("yuv"))
            request.part.raw =
                image["yuv"].placing([text = image["yuv"].text()] { return io::RawVideo::parse(text); });
        if (image.has("look"))
            request.look = lookIn(image["look"]);
        if (image.has("original_look"))
            request.originalLook = lookIn(image["original_look"]);
        if (image.has("overlay"))
            request.overlay = overlayIn(image["overlay"]);
    }
    return images;
}

QString imageList(const std::vector<ImageRequest>& images, const Path& folder) {
    QStringList blocks;
    for (const ImageRequest& image : images) {
        io::JsonFields fields{{"file", jsonText(io::storedPath(image.path, folder))}};
        if (image.part.frame != 1)
            fields.emplace_back("frame", jsonText(image.part.frame));
        if (!image.part.layer.isEmpty())
            fields.emplace_back("layer", jsonText(image.part.layer));
        if (image.part.takenAs != io::TakenAs::ByFile)
            fields.emplace_back(image.part.takenAs == io::TakenAs::Data ? "data" : "picture", "true");
        if (!image.label.isEmpty())
            fields.emplace_back("label", jsonText(image.label));
        if (!image.part.axes.isEmpty())
            fields.emplace_back("axes", jsonText(image.part.axes));
        if (image.part.raw)
            fields.emplace_back("yuv", jsonText(image.part.raw->text()));
        if (image.look)
            fields.emplace_back("look", lookLine(*image.look));
        if (image.originalLook)
            fields.emplace_back("original_look", lookLine(*image.originalLook));
        if (image.overlay)
            fields.emplace_back("overlay", overlayLine(*image.overlay));
        blocks << io::jsonBlock(fields + io::recipeFields(image.recipe, folder));
    }
    return io::jsonList(blocks);
}

} // namespace

bool isComparisonFile(const Path& path) {
    return path.extension() == comparisonExtension && !path.isFolder();
}

SavedComparison parseComparison(const QString& text, const Path& folder) {
    const Json root = Json::parse(text, version);
    root.allowKeys({"version", "images", "a", "b", "current", "view", "parked"});
    SavedComparison comparison;
    comparison.images = imagesIn(root["images"], folder, 10'000);
    if (root.has("parked"))
        comparison.parked = imagesIn(root["parked"], folder, 1'000'000);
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
    comparison.view = viewIn(root["view"], folder);
    if (root["view"].has("values"))
        takeSharedLook(root["view"]["values"], comparison);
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
    io::JsonFields fields{{"version", jsonText(versionFor(comparison))},
                          {"images", imageList(comparison.images, folder)},
                          {"a", side(0)},
                          {"b", side(1)},
                          {"current", jsonText(comparison.current + 1)},
                          {"view", io::jsonBlock(viewFields(comparison.view, folder))}};
    if (!comparison.parked.empty())
        fields.emplace_back("parked", imageList(comparison.parked, folder));
    io::writeFile(path, io::jsonBlock(fields).toUtf8() + '\n', true);
}

} // namespace texelview
