#include "core/saved/saved_comparison.h"

#include "io/recipes/step_text.h"

namespace texelview {
namespace {

using namespace texel;
using io::Json;
using io::jsonText;

template <typename Enum>
QString nameOf(Enum value, std::span<const std::string_view> names) {
    return jsonText(io::text(names[int(value)]));
}

MetricList metricsIn(const Json& list) {
    MetricList metrics;
    for (const Json& key : list.items("metric", 100))
        metrics.push_back(key.placing([name = key.text()] { return &metricNamed(name.toStdString()); }));
    return metrics;
}

QString keysOf(const MetricList& metrics) {
    QJsonArray keys;
    for (const MetricInfo* metric : metrics)
        keys << io::text(metric->key);
    return jsonText(keys);
}

FigureChoices figureIn(const Json& json) {
    json.allowKeys({"width", "background", "insets", "metrics", "reference_label", "maps"});
    FigureChoices figure;
    if (json.has("width"))
        figure.width = json["width"].wholeNumber(figureWidthRange);
    if (json.has("background"))
        figure.background = QColor::fromString(json["background"].text());
    if (!figure.background.isValid())
        json["background"].refuse("is not a colour");
    for (const Json& inset :
         json.has("insets") ? json["insets"].items("inset", mostInsets) : std::vector<Json>()) {
        const std::vector<double> n = inset.numbers(4);
        if (std::ranges::min(n) < 0 || std::ranges::max(n) > maxSide)
            inset.refuse("must be from 0 to " + io::numberText(maxSide));
        figure.insets.push_back({int(n[0]), int(n[1]), int(n[2]), int(n[3])});
    }
    if (json.has("metrics"))
        figure.metrics = metricsIn(json["metrics"]);
    if (json.has("reference_label"))
        figure.referenceLabel = json["reference_label"].text();
    figure.showsMaps = json.has("maps") && json["maps"].boolean();
    return figure;
}

QString figureLine(const FigureChoices& figure) {
    QJsonArray insets;
    for (const Rect& inset : figure.insets)
        insets << QJsonArray{inset.x, inset.y, inset.width, inset.height};
    io::JsonFields fields{
        {"width", jsonText(figure.width)},
        {"background", jsonText(figure.background.name(figure.background.alpha() < 255 ? QColor::HexArgb
                                                                                       : QColor::HexRgb))},
        {"insets", jsonText(insets)}};
    if (figure.metrics)
        fields.emplace_back("metrics", keysOf(*figure.metrics));
    if (!figure.referenceLabel.isEmpty())
        fields.emplace_back("reference_label", jsonText(figure.referenceLabel));
    if (figure.showsMaps)
        fields.emplace_back("maps", "true");
    return io::jsonLine(fields);
}

io::JsonFields fieldsOfVersion2(const ViewState& view, const Path& folder) {
    io::JsonFields fields;
    for (const auto& [key, isOn] : {std::pair{"resize_b", view.matching.resizesB},
                                    {"align", view.matching.aligns},
                                    {"grid_maps", view.gridShowsMaps}})
        if (isOn)
            fields.emplace_back(key, "true");
    if (view.matching.border > 0)
        fields.emplace_back("border", jsonText(view.matching.border));
    if (!view.matching.mask.isEmpty())
        fields.emplace_back("mask", jsonText(io::storedPath(view.matching.mask, folder)));
    for (const bool isOn : {true, false}) {
        MetricList chosen;
        for (const MetricInfo* metric : knownMetrics())
            if (view.metrics.contains(metric) && view.metrics.at(metric) == isOn)
                chosen.push_back(metric);
        if (!chosen.empty())
            fields.emplace_back(isOn ? "metrics_on" : "metrics_off", keysOf(chosen));
    }

    if (view.figure != FigureChoices{})
        fields.emplace_back("figure", figureLine(view.figure));
    return fields;
}

io::JsonFields fieldsOfVersion4(const ViewState& view) {
    io::JsonFields fields;
    if (view.stack != StackView::Frame)
        fields.emplace_back("stack", nameOf(view.stack, stackViewNames));
    if (view.tilesAlong != 0)
        fields.emplace_back("tiles_along", jsonText(QString(view.tilesAlong).toLower()));
    for (const auto& [key, isOn] :
         {std::pair{"shared_looks", view.sharesLooks}, {"scale_bar", view.showsScaleBar}})
        if (!isOn)
            fields.emplace_back(key, "false");
    return fields;
}

} // namespace

ViewState viewIn(const Json& json, const Path& folder) {
    json.allowKeys(
        {"mode",      "zoom",        "centre",      "match_sizes", "wipe",         "flicker_shows_b",
         "map",       "gain",        "channel",     "exposure",    "pixel_values", "values",
         "region",    "line",        "resize_b",    "align",       "border",       "mask",
         "grid_maps", "metrics_on",  "metrics_off", "figure",      "range",        "shared_looks",
         "stack",     "tiles_along", "scale_bar"});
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
        else // Some files hold the zoom at which a tiny image fitted.
            view.zoom = std::min(v.number({zoomRange.low * 100, 1e9}) / 100, zoomRange.high);
    });
    read("centre", [&](const Json& v) {
        const auto n = places(v, 2, 1);
        view.centre = {n[0], n[1]};
    });
    read("match_sizes", [&](const Json& v) { view.matchSizes = v.boolean(); });
    read("resize_b", [&](const Json& v) { view.matching.resizesB = v.boolean(); });
    read("align", [&](const Json& v) { view.matching.aligns = v.boolean(); });
    read("border", [&](const Json& v) { view.matching.border = v.wholeNumber({0, maxSide}); });
    read("mask", [&](const Json& v) { view.matching.mask = io::resolvedPath(v.text(), folder); });
    read("range", [&](const Json& v) {
        const std::vector<double> ends = v.numbers(2);
        if (!(ends[0] < ends[1]))
            v.refuse("its lower end must come first");
        view.matching.range = {ends[0], ends[1]};
    });
    read("grid_maps", [&](const Json& v) { view.gridShowsMaps = v.boolean(); });
    read("figure", [&](const Json& v) { view.figure = figureIn(v); });
    for (const bool isOn : {true, false})
        read(isOn ? "metrics_on" : "metrics_off", [&](const Json& v) {
            for (const MetricInfo* metric : metricsIn(v))
                view.metrics[metric] = isOn;
        });
    read("wipe", [&](const Json& v) { view.wipe = v.number({0, 1}); });
    read("flicker_shows_b", [&](const Json& v) { view.flickerShowsB = v.boolean(); });
    read("map", [&](const Json& v) { view.map = MapKind(v.choice(mapNames())); });
    read("gain", [&](const Json& v) { view.gain = v.number(gainRange); });
    read("channel", [&](const Json& v) { view.channel = Channel(v.choice(channelNames)); });
    read("exposure", [&](const Json& v) { view.exposure = v.number(exposureRange); });
    read("pixel_values", [&](const Json& v) { view.showsPixelValues = v.boolean(); });
    read("shared_looks", [&](const Json& v) { view.sharesLooks = v.boolean(); });
    read("stack", [&](const Json& v) { view.stack = StackView(v.choice(stackViewNames)); });
    read("tiles_along", [&](const Json& v) {
        view.tilesAlong = "NTZC"[v.choice(std::array<std::string_view, 4>{"n", "t", "z", "c"})];
    });
    read("scale_bar", [&](const Json& v) { view.showsScaleBar = v.boolean(); });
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

io::JsonFields viewFields(const ViewState& view, const Path& folder) {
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
    fields << fieldsOfVersion2(view, folder) << fieldsOfVersion4(view);
    if (const auto& range = view.matching.range)
        fields.emplace_back("range", jsonText(QJsonArray{range->low, range->high}));
    if (const auto& r = view.region)
        fields.emplace_back("region", jsonText(QJsonArray{r->x, r->y, r->width, r->height}));
    if (const auto& line = view.line)
        fields.emplace_back("line", jsonText(QJsonArray{line->x1(), line->y1(), line->x2(), line->y2()}));
    return fields;
}

int leastVersionFor(const ViewState& view) {
    if (!fieldsOfVersion4(view).isEmpty() || view.figure.showsMaps)
        return 4;
    return view.matching.range ? 3 : fieldsOfVersion2(view, "/").isEmpty() ? 1 : 2;
}

} // namespace texelview
