#include "model/batch/export_preview.h"

namespace texelview {

using namespace texel;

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
        const io::EncodedImage encoded =
            io::encodeImage(extension, pixels, metadata, writeOptionsOf(settings));
        const io::ImageFile decoded =
            io::readImageFrom(encoded.bytes, {.stop = context.stop, .asData = pixels.format().isData()});
        context.deliver([this, outcome = Outcome{prepared->shown, pastedImage(decoded, encoded.bytes.size()),
                                                 encoded.bytes.size(), encoded.quality,
                                                 remarks + encoded.remarks}] { emit ready(outcome); });
    });
}

} // namespace texelview
