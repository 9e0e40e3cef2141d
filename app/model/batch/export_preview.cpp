#include "model/batch/export_preview.h"

#include "model/batch/originals.h"

namespace texelview {

using namespace texel;

std::optional<io::EncodedImage> turnedJpegOf(const LoadedImage& image, const QString& extension,
                                             const ProcessSettings& settings) {
    const std::optional<io::Turn> turn = losslessTurn(image.file.info, extension, settings);
    // A pipe cannot be read again.
    std::error_code ignored;
    if (!turn || !image.file.damage.isEmpty() ||
        !std::filesystem::is_regular_file(image.path.native(), ignored) || stampOf(image.path) != image.stamp)
        return {};
    return io::ImageReader(image.path, settings.read.stop)
        .turnedJpeg(*turn, {.frame = image.frame, .stop = settings.read.stop}, settings.write);
}

ExportPreview::ExportPreview(Engine engine, LoadedImage image)
    : engine_(std::move(engine)), image_(std::move(image)) {
    connect(&job_, &JobQueue::failed, this, &ExportPreview::failed);
    connect(&job_, &JobQueue::becameIdle, this, &ExportPreview::becameIdle);
}

void ExportPreview::request(const QString& extension, const ProcessSettings& given) {
    const bool isPrepared =
        prepared_ && prepared_->extension == extension && prepared_->recipe == given.recipe;
    job_.start([this, extension, settings = given, engine = engine_, image = image_,
                prepared = isPrepared ? prepared_ : nullptr](const JobContext& context) mutable {
        settings.read.stop = settings.write.stop = context.stop;
        if (!prepared) {
            const std::vector<Step> steps = io::withImagesLike(settings.recipe, image.part()).steps;
            PreparedResult result =
                prepareResult(image.fileOnHost(), "image." + extension, settings, processorOn(engine, steps));
            result.image = std::move(result.image).frozen();
            prepared = std::make_shared<const Prepared>(
                Prepared{extension, settings.recipe, result, pastedImage(result.image)});
            context.deliverAnyway([this, prepared] { prepared_ = prepared; });
        }
        const auto& [pixels, metadata, remarks] = prepared->result;
        const std::optional<io::EncodedImage> turned = turnedJpegOf(image, extension, settings);
        const io::EncodedImage encoded =
            turned ? *turned : io::encodeImage(extension, pixels, metadata, writeOptionsOf(settings));
        const LoadedImage decoded = encodedImage(encoded.bytes, extension,
                                                 {.stop = context.stop, .asData = pixels.format().isData()});
        context.deliver(
            [this, outcome = Outcome{prepared->shown, decoded, encoded.bytes.size(), encoded.quality,
                                     remarks + remarksOf(encoded.report)}] { emit ready(outcome); });
    });
}

} // namespace texelview
