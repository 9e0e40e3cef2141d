#include "core/saved/saved_comparison.h"
#include "io/recipes/step_text.h"

#include <QJsonArray>

namespace texelview {

using namespace texel;

namespace {

Interval endsIn(const io::Json& json) {
    const std::vector<double> ends = json.numbers(2);
    if (ends[0] == ends[1])
        json.refuse("its ends must differ");
    return {ends[0], ends[1]};
}

QString endsText(Interval ends) {
    return io::jsonText(QJsonArray{ends.low, ends.high});
}

QString choiceText(auto value, std::span<const std::string_view> names) {
    return io::jsonText(io::text(names[int(value)]));
}

ValueSettings commonPartIn(const io::Json& json) {
    const auto choice = [&](const char* key, std::span<const std::string_view> names) {
        return json.has(key) ? json[key].choice(names) : 0;
    };
    return {.mode = RangeMode(choice("range", rangeModeNames)),
            .map = ColorMap(choice("colormap", colorMapNames)),
            .toneMap = ToneMap(choice("tonemap", toneMapNames)),
            .stretch = Stretch(choice("stretch", stretchNames))};
}

ChannelLook channelIn(const io::Json& json) {
    json.allowKeys({"channel", "color", "ends", "shown"});
    const QColor color = QColor::fromString(json["color"].text());
    if (!color.isValid())
        json["color"].refuse("is not a colour");
    return {json["channel"].wholeNumber({1, io::mostFrames}) - 1, color,
            json.has("ends") ? std::optional(endsIn(json["ends"])) : std::nullopt,
            !json.has("shown") || json["shown"].boolean()};
}

QString channelLine(const ChannelLook& look) {
    io::JsonFields fields{{"channel", io::jsonText(look.channel + 1)},
                          {"color", io::jsonText(look.color.name())}};
    if (look.range)
        fields.emplace_back("ends", endsText(*look.range));
    if (!look.isShown)
        fields.emplace_back("shown", "false");
    return io::jsonLine(fields);
}

} // namespace

ValueSettings lookIn(const io::Json& json) {
    json.allowKeys({"range", "ends", "colormap", "stretch", "tonemap", "channels"});
    ValueSettings look = commonPartIn(json);
    look.range = json.has("ends") ? endsIn(json["ends"]) : look.range;
    if (json.has("channels"))
        std::ranges::transform(json["channels"].items("channel", mostCompositeChannels),
                               std::back_inserter(look.channels), channelIn);
    return look;
}

QString lookLine(const ValueSettings& look) {
    io::JsonFields fields{{"range", choiceText(look.mode, rangeModeNames)},
                          {"ends", endsText(look.range)},
                          {"colormap", choiceText(look.map, colorMapNames)},
                          {"stretch", choiceText(look.stretch, stretchNames)},
                          {"tonemap", choiceText(look.toneMap, toneMapNames)}};
    QStringList channels;
    std::ranges::transform(look.channels, std::back_inserter(channels), channelLine);
    if (!channels.isEmpty())
        fields.emplace_back("channels", '[' + channels.join(", ") + ']');
    return io::jsonLine(fields);
}

OverlayStyle overlayIn(const io::Json& json) {
    json.allowKeys({"kind", "opacity", "lines", "shown", "over"});
    OverlayStyle style{.drawsLines = json.has("lines") && json["lines"].boolean(),
                       .isShown = !json.has("shown") || json["shown"].boolean(),
                       .target = json.has("over") ? json["over"].text() : QString()};
    if (json.has("kind"))
        style.kind = OverlayKind(json["kind"].choice(overlayKindNames));
    if (json.has("opacity"))
        style.opacity = json["opacity"].number({0, 1});
    return style;
}

QString overlayLine(const OverlayStyle& style) {
    io::JsonFields fields;
    if (style.kind)
        fields.emplace_back("kind", choiceText(*style.kind, overlayKindNames));
    if (style.opacity)
        fields.emplace_back("opacity", io::jsonText(*style.opacity));
    fields << io::JsonFields{{"lines", io::jsonText(style.drawsLines)},
                             {"shown", io::jsonText(style.isShown)}};
    if (!style.target.isEmpty())
        fields.emplace_back("over", io::jsonText(style.target));
    return io::jsonLine(fields);
}

void takeSharedLook(const io::Json& values, SavedComparison& comparison) {
    values.allowKeys({"range", "a", "b", "shared", "colormap", "tonemap"});
    const bool isShared = comparison.view.sharesLooks = !values.has("shared") || values["shared"].boolean();
    ValueSettings ofA = commonPartIn(values);
    ofA.range = values.has("a") ? endsIn(values["a"]) : ofA.range;
    ValueSettings ofRest = ofA;
    if (values.has("b"))
        ofRest.range = endsIn(values["b"]);
    for (ImageRequest& image : comparison.images)
        image.look = isShared ? ofA : ofRest;
    const auto [reference, isResult] = comparison.sides[0];
    ImageRequest& a = comparison.images[reference];
    if (!isShared && a.recipe.hasActiveSteps())
        a.originalLook = isResult ? ofRest : ofA;
    if (isResult || !a.recipe.hasActiveSteps())
        a.look = ofA;
}

} // namespace texelview
