#include "model/files/export_preview.h"

#include "core/batch/originals.h"

namespace texelview {

using namespace texel;

std::optional<io::EncodedImage> turnedJpegOf(const Frame& image, const QString& extension,
                                             const ProcessSettings& settings) {
    const std::optional<io::Turn> turn = losslessTurn(image.info, extension, settings);
    // A pipe cannot be read again.
    std::error_code ignored;
    if (!turn || !image.damage.isEmpty() || !std::filesystem::is_regular_file(image.path.native(), ignored) ||
        image.source->revision() != image.revision)
        return {};
    return FileSource(image.path).withReader(settings.read.stop, [&](io::ImageReader& reader) {
        return reader.turnedJpeg(*turn, {.frame = image.part.frame, .stop = settings.read.stop},
                                 settings.write);
    });
}

ExportPreview::ExportPreview(Engine engine, Frame image)
    : engine_(std::move(engine)), image_(std::move(image)) {
    connect(&job_, &JobQueue::failed, this, &ExportPreview::failed);
}

void ExportPreview::request(const QString& extension, const ProcessSettings& given) {
    const bool isPrepared =
        prepared_ && prepared_->extension == extension && prepared_->recipe == given.recipe;
    job_.start([this, extension, settings = given, engine = engine_, image = image_,
                prepared = isPrepared ? prepared_ : nullptr](const JobContext& context) mutable {
        settings.read.stop = settings.write.stop = context.stop;
        if (!prepared) {
            const std::vector<Step> steps = io::withImagesLike(settings.recipe, image.part).steps;
            PreparedResult result =
                prepareResult(image, "image." + extension, settings, processorOn(engine, steps));
            result.image = std::move(result.image).frozen();
            prepared = std::make_shared<const Prepared>(
                Prepared{extension, settings.recipe, result, pastedFrame(result.image)});
            context.deliverAnyway([this, prepared] { prepared_ = prepared; });
        }
        const auto& [pixels, metadata, remarks] = prepared->result;
        const std::optional<io::EncodedImage> turned = turnedJpegOf(image, extension, settings);
        const io::EncodedImage encoded =
            turned ? *turned : io::encodeImage(extension, pixels, metadata, writeOptionsOf(settings));
        const Frame decoded =
            encodedFrame(encoded.bytes, extension,
                         {.stop = context.stop,
                          .takenAs = pixels.format().isData() ? io::TakenAs::Data : io::TakenAs::Picture});
        context.deliver(
            [this, outcome = Outcome{prepared->shown, decoded, encoded.bytes.size(), encoded.quality,
                                     remarks + remarksOf(encoded.report)}] { emit ready(outcome); });
    });
}

} // namespace texelview
