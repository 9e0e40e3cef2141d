#include "core/view/looks.h"

#include <texel/statistics.h>

#include <algorithm>

namespace texelview {

using namespace texel;

ValueSettings usualLookOf(const Frame& image) {
    return {.map = image.info.format == "flo" ? ColorMap::Flow : ColorMap::Grey};
}

bool areAlike(const Format& a, Size sizeOfA, const Format& b, Size sizeOfB) {
    const auto kindOf = [](const Format& format) {
        const bool isFloat = traitsOf(format.depth).isFloat;
        const bool isFractions = isFloat && format.declaredRange == Interval{0, 1};
        return std::tuple(format.isData(), isPhoto(format), isFloat, isFractions,
                          format.spectrumSize.has_value(), format.shownRange.has_value(),
                          format.isData() ? format.channels : 0,
                          format.isData() && !isFloat ? format.depth : Depth::F32);
    };
    return kindOf(a) == kindOf(b) && (!a.isData() || sizeOfA == sizeOfB);
}

bool isPhoto(const Format& format) {
    return !format.isData() && format.channels > 2 && !format.isGrey;
}

bool looksLikeLabels(const Frame& image) {
    const Format& format = image.info.pixelFormat;
    if (format.isLabels() || !image.failure.isEmpty())
        return format.isLabels();
    const Engine engine = image.onEngine ? image.onEngine->engine : Engine::cpu();
    // A grey photograph has most of its levels.
    return !labelsIn(engine, image.on(engine), format.depth == Depth::U8 ? 100 : 1000).empty();
}

ValueSettings LookOptions::over(ValueSettings look, const Frame& image, std::span<const Frame> all) const {
    const auto goesHere = [&](bool (*suits)(const Frame&)) {
        return suits(image) || std::ranges::none_of(all, suits);
    };
    const auto isData = [](const Frame& each) { return each.info.pixelFormat.isData(); };
    const auto isGrey = [](const Frame& each) { return !isPhoto(each.info.pixelFormat); };
    if (mode && goesHere(isData))
        std::tie(look.mode, look.range) = std::tie(*mode, range);
    look.stretch = stretch && goesHere(isData) ? *stretch : look.stretch;
    look.toneMap = toneMap && goesHere([](const Frame& each) { return each.info.pixelFormat.storesLight(); })
                       ? *toneMap
                       : look.toneMap;
    // A sender's labels may be still to come.
    const bool takesLabels = map == ColorMap::Labels && goesHere(looksLikeLabels) && goesHere(isGrey) &&
                             !(image.source->isLive() && image.info.channelNames.size() > 1);
    if (map == ColorMap::Labels ? takesLabels : map && goesHere(isGrey))
        look.map = *map;
    return look;
}

Opening openingOfStack(const Frame& image) {
    const Format& format = image.info.pixelFormat;
    const bool isFixed = image.opening == Opening::Window || image.metadata.isBoolean;
    return format.isData() && !isFixed ? Opening::Auto : image.opening;
}

std::vector<ChannelLook> channelLooksOf(const io::FileInfo& info, const ValueSettings& look) {
    const io::Axis* axis = io::axisNamed(info.axes, 'C');
    if (!axis || axis->length < 2)
        return {};
    const int count = std::min(axis->length, mostCompositeChannels);
    if (std::ssize(look.channels) == count &&
        std::ranges::all_of(look.channels,
                            [&](const ChannelLook& each) { return each.channel < axis->length; }))
        return look.channels;
    // Two are green and magenta, which colour-blind readers tell apart.
    const QList<QColor> pair{Qt::green, Qt::magenta};
    const QList<QColor> more{Qt::red,  Qt::green,   Qt::blue,   Qt::gray,
                             Qt::cyan, Qt::magenta, Qt::yellow, QColor(255, 128, 0)};
    std::vector<ChannelLook> looks;
    for (int i = 0; i < count; ++i) {
        const int channel = int(std::int64_t{i} * (axis->length - 1) / (count - 1));
        const QColor own = axis->colors.value(channel);
        // Very many are a spectrum, whose sum should still be white at most.
        const QColor usual = axis->length > count
                                 ? QColor::fromHsvF(0.75F * float(count - 1 - i) / float(count - 1), 1, 0.3F)
                                 : (count == 2 ? pair : more)[i];
        looks.push_back({channel, own.isValid() ? own : usual});
    }
    return looks;
}

MapKind usualMapOf(const Frame& a, const Frame& b) {
    const bool isFlow = usualLookOf(a).map == ColorMap::Flow || usualLookOf(b).map == ColorMap::Flow;
    return isFlow
               ? MapKind(std::ranges::find(mapCatalog(), "endpoint", &MapInfo::name) - mapCatalog().begin())
               : MapKind::Absolute;
}

} // namespace texelview
