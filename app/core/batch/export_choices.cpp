#include "core/batch/export_choices.h"

#include <QSettings>

namespace texelview {

using namespace texel;

namespace {

/// The first two keys are those of version 1, which wrote true for both unasked.
io::KeptMetadata rememberedMetadata(const QSettings& settings) {
    if (!settings.value("keepMetadata", true).toBool())
        return io::KeptMetadata::None;
    if (!settings.value("export/keepLocation", true).toBool())
        return io::KeptMetadata::WithoutLocation;
    return settings.value("export/keepPrivate").toBool() ? io::KeptMetadata::All : io::KeptMetadata::Public;
}

} // namespace

ExportChoices ExportChoices::remembered(const io::WriteOptions& given) {
    const QSettings settings;
    const auto within = [&](const char* key, int least, int most) {
        const int value = settings.value(key, least - 1).toInt();
        return value >= least && value <= most ? std::optional(value) : std::nullopt;
    };
    ExportChoices choices;
    if (const QString format = settings.value("export/format").toString(); io::outputFormatFor(format))
        choices.format = format;
    choices.quality = given.quality.value_or(within("quality", 1, 100).value_or(choices.quality));
    choices.isLossless = given.quality ? given.quality == 100
                                       : settings.value("export/lossless", choices.quality == 100).toBool();
    choices.maxKilobytes = given.maxBytes
                               ? int(std::clamp<std::int64_t>(*given.maxBytes / 1000, 1, 1'000'000))
                               : within("export/kilobytes", 1, 1'000'000);
    const auto chroma = within("export/chroma", 0, 1);
    choices.chroma = given.chroma || !chroma ? given.chroma : io::Chroma(*chroma);
    choices.longEdge = within("export/longEdge", 1, maxSide);
    choices.space =
        within("export/space", 0, int(describe(stepKindNamed("convert")).parameters[0].range.high) - 1);
    choices.metadata = given.metadata.value_or(rememberedMetadata(settings));
    choices.prefersCoefficients = !given.quality && !given.chroma;
    const QColor lastBackground(settings.value("export/background").toString());
    choices.background =
        given.background == Qt::white && lastBackground.isValid() ? lastBackground : given.background;
    return choices;
}

ExportChoices ExportChoices::forTheWeb() {
    return {.format = "webp",
            .quality = 80,
            .longEdge = 2048,
            .space = 0,
            .metadata = io::KeptMetadata::WithoutLocation};
}

void ExportChoices::remember() const {
    QSettings settings;
    settings.setValue("export/background", background.name());
    settings.setValue("export/format", format);
    settings.setValue("quality", quality);
    settings.setValue("export/lossless", isLossless);
    settings.setValue("export/kilobytes", maxKilobytes.value_or(-1));
    settings.setValue("export/chroma", chroma ? int(*chroma) : -1);
    settings.setValue("export/longEdge", longEdge.value_or(-1));
    settings.setValue("export/space", space.value_or(-1));
    settings.setValue("keepMetadata", metadata != io::KeptMetadata::None);
    settings.setValue("export/keepLocation", metadata <= io::KeptMetadata::Public);
    settings.setValue("export/keepPrivate", metadata == io::KeptMetadata::All);
}

QString ExportChoices::extensionFor(const io::Description& source, const Path& path) const {
    if (!format.isEmpty())
        return format;
    if (io::outputFormatFor(path.extension()))
        return path.extension();
    return path.isEmpty() || traitsOf(source.info.pixelFormat.depth).isFloat ||
                   source.info.pixelFormat.isData()
               ? io::losslessExtension(source.info.pixelFormat)
               : io::standInExtension(path.extension());
}

bool ExportChoices::isLossyIn(const QString& extension) const {
    const io::OutputFormat* known = io::outputFormatFor(extension);
    return !known || (known->canBeLossy && !(isLossless && known->canBeLossless));
}

io::WriteOptions ExportChoices::optionsFor(const QString& extension, io::WriteOptions options) const {
    const io::OutputFormat* known = io::outputFormatFor(extension);
    const bool isLossy = isLossyIn(extension);
    // 100 would make some formats lossless, unsaid.
    const int highest = known && !known->canBeLossless ? 100 : 99;
    options.quality = !isLossy ? 100 : maxKilobytes ? highest : std::min(quality, highest);
    options.maxBytes =
        isLossy && maxKilobytes ? std::optional(*maxKilobytes * std::int64_t{1000}) : std::nullopt;
    options.chroma = isLossy && known && known->hasChromaChoice ? chroma : std::nullopt;
    options.metadata = metadata;
    options.background = background;
    options.prefersCoefficients = prefersCoefficients;
    options.keepsChannels = options.keepsChannels.value_or(true);
    return options;
}

std::vector<Step> ExportChoices::lastSteps(bool isData) const {
    std::vector<Step> steps;
    if (longEdge)
        steps.push_back(makeStep("fit", {{"width", double(*longEdge)}, {"height", double(*longEdge)}}));
    if (space && !isData)
        steps.push_back(makeStep("convert", {{"space", double(*space)}}));
    return steps;
}

} // namespace texelview
