#include "model/files/export_preview.h"
#include "core/stacks/projection.h"

#include "base/messages.h"
#include "core/batch/originals.h"
#include "io/color/output_color.h"

#include <texel/error.h>

namespace texelview {

using namespace texel;

namespace {

/// Formats with and without alpha are only comparable as they are seen on a page.
Image over(const QColor& background, const Image& image) {
    const Engine cpu = Engine::cpu();
    const Image light = cpu.process(image, {}, {.depth = Depth::F32, .asRgba = true});
    return cpu.process(io::Flattener(light, background).whole(), {}, {.depth = image.format().depth});
}

bool hasTransparency(const Image& image) {
    return !image.format().isData() && image.format().mayBeTransparent();
}

QString titleOf(const QString& extension, std::optional<int> quality) {
    const io::OutputFormat& format = *io::outputFormatFor(extension);
    if (!format.canBeLossless && !quality)
        return Text::tr("%1, not encoded again").arg(format.title);
    const bool isLossless = format.canBeLossless && quality.value_or(100) == 100;
    return isLossless ? Text::tr("%1, lossless").arg(format.title)
                      : Text::tr("%1, quality %2").arg(format.title).arg(*quality);
}

PairMeasures scoresOf(const Engine& engine, const ExportPreview::Outcome& outcome,
                      const std::stop_token& stop) {
    const MetricList metrics = outcome.before.info.pixelFormat.isData()
                                   ? parseMetrics("psnr,ssim")
                                   : parseMetrics("ssimulacra2,psnr,ssim,flip");
    const auto on = [&](const Engine& chosen) {
        return FramePair(chosen, {Subject{outcome.before}, Subject{outcome.after}}, {}, {}, stop)
            .measure(metrics, {.stop = stop});
    };
    try {
        return on(engine);
    } catch (const DeviceError&) {
        return on(Engine::cpu());
    }
}

} // namespace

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
    : engine_(std::move(engine)), image_(std::move(image)) {}

std::shared_ptr<const ExportPreview::Prepared>
ExportPreview::prepare(const Engine& engine, const Frame& image, const Request& request) {
    const auto& [extension, settings] = request;
    const Path output = "image." + extension;
    const auto [start, rest] = projected(engine, image, settings.recipe, settings.read.stop,
                                         needsIntegers(image.info, output, settings));
    ProcessSettings own = settings;
    own.recipe = io::withImagesLike(rest, start.part);
    PreparedResult result = prepareResult(start, output, own, processorOn(engine, own.recipe.steps));
    result.image = std::move(result.image).frozen();
    const QColor& background = settings.write.background;
    const Frame shown =
        pastedFrame(hasTransparency(result.image) ? over(background, result.image) : result.image);
    return std::make_shared<const Prepared>(Prepared{extension, settings.recipe, background, result, shown});
}

ExportPreview::Outcome ExportPreview::encode(const Frame& image, const Prepared& prepared,
                                             const Request& request) {
    const auto& [extension, settings] = request;
    const auto& [pixels, metadata, remarks] = prepared.result;
    const std::optional<io::EncodedImage> turned = turnedJpegOf(image, extension, settings);
    const io::EncodedImage encoded =
        turned ? *turned : io::encodeImage(extension, pixels, metadata, writeOptionsOf(settings));
    const Frame decoded =
        encodedFrame(encoded.bytes, extension,
                     {.stop = settings.read.stop,
                      .takenAs = pixels.format().isData() ? io::TakenAs::Data : io::TakenAs::Picture});
    return {.decoded = decoded,
            .before = prepared.shown,
            .after = hasTransparency(decoded.onHost) ? pastedFrame(over(prepared.background, decoded.onHost))
                                                     : decoded,
            .isTransparent = hasTransparency(pixels),
            .bytes = encoded.bytes.size(),
            .title = titleOf(extension, encoded.quality),
            .quality = encoded.quality,
            .remarks = remarks + remarksOf(encoded.report)};
}

void ExportPreview::request(const std::vector<Request>& requests) {
    job_.start([this, requests, engine = engine_, image = image_,
                prepared = prepared_](const JobContext& context) mutable {
        for (int i = 0; i < std::ssize(requests) && !context.stop.stop_requested(); ++i) {
            Request request = requests[i];
            ProcessSettings& settings = request.settings;
            settings.read.stop = settings.write.stop = context.stop;
            try {
                if (!prepared || prepared->extension != request.extension ||
                    prepared->recipe != settings.recipe ||
                    prepared->background != settings.write.background) {
                    prepared = prepare(engine, image, request);
                    context.deliverAnyway([this, prepared] { prepared_ = prepared; });
                }
                Outcome outcome = encode(image, *prepared, request);
                context.deliver([this, i, outcome] { emit ready(i, outcome); });
                outcome.measures = scoresOf(engine, outcome, context.stop);
                context.deliver([this, i, outcome] { emit ready(i, outcome); });
            } catch (const std::exception&) {
                context.deliver(
                    [this, i, cause = messageOf(std::current_exception())] { emit failed(i, cause); });
            }
        }
    });
}

} // namespace texelview
