#include "cli/options.h"

#include "base/messages.h"
#include "core/steps/step_edits.h"

#include <QRegularExpression>
#include <utility>

namespace texelview::cli {

using namespace texel;
using io::parseChoice;
using io::parseNumber;

namespace {

void addRecipe(Arguments& arguments, const QString& path) {
    const io::Recipe read = io::readRecipe(path);
    arguments.recipesRead << path;
    io::Recipe& recipe = arguments.settings.recipe;
    recipe.steps.insert(recipe.steps.end(), read.steps.begin(), read.steps.end());
    arguments.recipeLights.insert(read.light);
    if (!arguments.lightIsGiven)
        recipe.light = read.light;
}

void setLight(Arguments& arguments, const QString& value) {
    arguments.settings.recipe.light = Light(parseChoice(value, lightNames));
    arguments.lightIsGiven = true;
}

std::span<Step> stepsBefore(Arguments& arguments) {
    return arguments.awaitsFormula ? std::span<Step>() : arguments.settings.recipe.steps;
}

void setWith(Arguments& arguments, const QString& path) {
    Step loaded = makeStep("formula");
    loaded.setFile(Path(path).bytes());
    io::loadStepFile(loaded);
    arguments.with.give(
        [loaded](Step& step) {
            step.setFile(loaded.file());
            step.image = loaded.image;
        },
        stepsBefore(arguments));
}

void setParams(Arguments& arguments, const QString& list) {
    std::vector<double> values;
    for (const QString& value : list.split(','))
        values.push_back(parseNumber(value, {-1e30, 1e30}));
    if (values.size() > 4)
        refuse(QString("expected at most four numbers, not \"%1\"").arg(list));
    arguments.params.give([values](Step& step) { step.setNumbers(values); }, stepsBefore(arguments));
}

void setZoom(Arguments& arguments, const QString& value) {
    QString percent = value.trimmed().toLower();
    if (percent.endsWith('%'))
        percent.chop(1);
    arguments.zoom.emplace();
    if (percent != "fit")
        *arguments.zoom = parseNumber(percent, {0.02, zoomRange.high * 100}) / 100;
}

void setSize(Arguments& arguments, const QString& value) {
    const QStringList sides = value.toLower().split('x');
    if (sides.size() != 2)
        refuse(QString("expected WxH, not \"%1\"").arg(value));
    constexpr Interval side{16, 16384};
    arguments.size = {io::parseWholeNumber(sides[0], side), io::parseWholeNumber(sides[1], side)};
}

void setDisplayRange(Arguments& arguments, const QString& value) {
    if (const QString word = value.trimmed().toLower(); word == "auto" || word == "full") {
        arguments.look.mode = word == "auto" ? RangeMode::Auto : RangeMode::Full;
        return;
    }
    const QStringList ends = value.split(',');
    if (ends.size() != 2 || parseNumber(ends[0]) == parseNumber(ends[1]))
        refuse(QString("expected auto, full, or LOW,HIGH with two different numbers, not \"%1\"").arg(value));
    arguments.look.mode = RangeMode::Manual;
    arguments.look.range = {parseNumber(ends[0]), parseNumber(ends[1])};
}

void setView(Arguments& arguments, const QString& value) {
    std::vector<std::string_view> names(viewModeNames.begin(), viewModeNames.end());
    names.insert(names.end(), stackViewNames.begin() + 1, stackViewNames.end());
    for (const QString& word : value.split(',')) {
        if (const int index = parseChoice(word, names); index < std::ssize(viewModeNames))
            arguments.mode = ViewMode(index);
        else
            arguments.stackView = StackView(index - std::ssize(viewModeNames) + 1);
    }
}

/// A comma is part of the name where a file has it.
void addOverlay(Arguments& arguments, const QString& value) {
    constexpr std::array<std::string_view, 6> words{"labels", "mask", "heat", "flow", "outlines", "arrows"};
    OverlayStyle style;
    QString name = value;
    for (int count = 0; count < 2 && name.contains(',') && !Path(name).exists(); ++count) {
        const QString last = name.section(',', -1);
        if (last.contains(QRegularExpression(R"(^\s*[-\d.]+\s*$)"))) {
            style.opacity = parseNumber(last, {0, 1});
        } else if (last.contains('.') || last.contains('/')) {
            break;
        } else {
            const int index = parseChoice(last, words);
            style.drawsLines = index >= std::ssize(overlayKindNames);
            style.kind = !style.drawsLines          ? OverlayKind(index)
                         : words[index] == "arrows" ? OverlayKind::Flow
                                                    : OverlayKind::Labels;
        }
        name = name.section(',', 0, -2);
    }
    arguments.overlays.push_back({.path = name, .overlay = style});
}

void setTiles(Arguments& arguments, const QString& value) {
    arguments.tilesAlong = "NTZC"[parseChoice(value, std::array<std::string_view, 4>{"n", "t", "z", "c"})];
}

void setFilter(Arguments& arguments, const QString& value) {
    arguments.filter = {};
    arguments.filter.value.emplace(io::filterChosen(parseChoice(value, io::filterChoices)));
}

void setRange(Arguments& arguments, const QString& value) {
    const QStringList ends = value.split(',');
    if (ends.size() != 2 || !(parseNumber(ends[0]) < parseNumber(ends[1])))
        refuse(QString("expected LOW,HIGH with the lower first, not \"%1\"").arg(value));
    arguments.settings.range = {parseNumber(ends[0], {-1e300, 1e300}), parseNumber(ends[1], {-1e300, 1e300})};
}

void setFrame(Arguments& arguments, const QString& value) {
    arguments.settings.read.frame = io::parseWholeNumber(value, {1, 1e9});
    arguments.settings.choosesFrame = true;
}

template <io::TakenAs meaning>
void takeAs(Arguments& arguments, const QString&) {
    if (const io::TakenAs before = std::exchange(arguments.settings.read.takenAs, meaning);
        before != io::TakenAs::ByFile && before != meaning)
        refuse("--data and --picture contradict each other");
}

void setListen(Arguments& arguments, const QString& value) {
    const QString host = value.section(':', 0, -2).remove('[').remove(']');
    arguments.isLive = true;
    arguments.tcp = {.port = io::parseWholeNumber(value.section(':', -1), {1, 65535})};
    if (!host.isEmpty() && host != "localhost")
        arguments.tcp->host = host;
}

void addHost(Arguments& arguments, const QString& value) {
    if (value.isEmpty() || value.startsWith('-'))
        refuse("it needs the name of a machine, as ssh takes it");
    if (!arguments.hosts.contains(value))
        arguments.hosts << value;
}

void setDevice(Arguments& arguments, const QString& value) {
    arguments.settings.backend.device = io::parseWholeNumber(value, {0, 1023});
    arguments.settings.backend.isDeviceChosen = true;
}

void setChannels(Arguments& arguments, const QString& value) {
    arguments.settings.write.keepsChannels = parseChoice(value, channelChoiceNames) == 0;
}

void setFormat(Arguments& arguments, const QString& value) {
    arguments.format = (value.startsWith('.') ? value.mid(1) : value).toLower();
    if (!io::writableExtensions().contains(arguments.format))
        refuse(QString("\"%1\" is not one of %2").arg(value, io::writableExtensions().join(", ")));
}

void setBackground(Arguments& arguments, const QString& value) {
    arguments.background = arguments.settings.write.background = QColor::fromString(value);
    if (!arguments.settings.write.background.isValid())
        refuse(QString("\"%1\" is not a colour; give a name or #RRGGBB").arg(value));
}

void setMaxBytes(Arguments& arguments, const QString& value) {
    static const QRegularExpression form(R"(^\s*([\d.e+]+)\s*([km]?)b?\s*$)");
    const auto match = form.match(value.toLower());
    if (!match.hasMatch())
        refuse(QString("expected a number of bytes, which may end in k or M, not \"%1\"").arg(value));
    const double unit = match.captured(2) == "k" ? 1e3 : match.captured(2) == "m" ? 1e6 : 1;
    arguments.settings.write.maxBytes = std::llround(unit * parseNumber(match.captured(1), {1 / unit, 1e12}));
}

/// Of several, the one that keeps least counts.
template <io::KeptMetadata kept>
void keepAtMost(Arguments& arguments, const QString&) {
    std::optional<io::KeptMetadata>& metadata = arguments.settings.write.metadata;
    metadata = std::max(metadata.value_or(kept), kept);
}

void addMetrics(Arguments& arguments, const QString& list) {
    MetricList wanted = parseMetrics(list);
    wanted.insert(wanted.end(), arguments.metrics.begin(), arguments.metrics.end());
    arguments.metrics = withStandardMetrics(wanted);
}

void nameMetrics(Arguments& arguments, const QString& list) {
    MetricList named = arguments.namedMetrics.value_or(MetricList());
    if (arguments.command != Command::Figure || list != "none") {
        addMetrics(arguments, list);
        for (const MetricInfo* metric : parseMetrics(list))
            if (std::ranges::count(named, metric) == 0)
                named.push_back(metric);
    }
    if (!arguments.ranksBy && !named.empty() && list.section(',', 0, 0).trimmed().toLower() != "all")
        arguments.ranksBy = parseMetrics(list).empty() ? nullptr : parseMetrics(list)[0];
    arguments.namedMetrics = named;
}

void nameOnly(Arguments& arguments, const QString& list) {
    nameMetrics(arguments, list);
    if (arguments.namedMetrics->empty())
        refuse("names no metric");
    arguments.hasOnlyNamedMetrics = true;
}

void addInset(Arguments& arguments, const QString& value) {
    if (arguments.insets.size() == mostInsets)
        refuse(QString("a figure has at most %1").arg(mostInsets));
    arguments.insets.push_back(rectangleOf(io::parseStep(describe(StepKind::Crop), value)));
}

void addRequirement(Arguments& arguments, const QString& value) {
    static const QRegularExpression form(R"(^\s*([^\s<>=,]+)\s*([<>]=)(.*)$)");
    const auto match = form.match(value);
    if (!match.hasMatch())
        refuse(QString("expected KEY>=X or KEY<=X, in quotes, not \"%1\"").arg(value));
    const QString key = match.captured(1).contains(':') ? match.captured(1) : match.captured(1).toLower();
    addMetrics(arguments, key);
    arguments.thresholds.push_back({&metricNamed(key.toStdString()),
                                    match.captured(2) == ">=", parseNumber(match.captured(3)),
                                    QString("--require " + key + match.captured(2)).toStdString()});
}

/// The last of several counts.
void setLimit(Arguments& arguments, std::string_view key, const std::string& flag, double limit) {
    const MetricInfo& metric = metricNamed(key);
    std::erase_if(arguments.thresholds, [&](const Threshold& old) { return old.name == flag + ' '; });
    arguments.thresholds.push_back({&metric, metric.better == Better::Higher, limit, flag + ' '});
}

} // namespace

// clang-format off
#define SET(assignment) [](Arguments& a, [[maybe_unused]] const QString& v) { a.assignment; } // NOLINT(bugprone-macro-parentheses)
#define LIMIT(key, flag, value) [](Arguments& a, const QString& v) { setLimit(a, key, flag, value); }

const std::vector<OptionGroup>& optionGroups() {
    constexpr unsigned window = in(Command::Window);
    constexpr unsigned process = in(Command::Process);
    constexpr unsigned compare = in(Command::Compare);
    constexpr unsigned info = in(Command::Info);
    constexpr unsigned figure = in(Command::Figure);
    constexpr unsigned saving = window | process;
constexpr unsigned writing = window | process | compare | figure;
    constexpr unsigned all = writing | info;
    static const std::vector<OptionGroup> groups{
        {"For the steps", {
            {"--filter", "NAME", withSteps, "nearest, bilinear, bicubic, lanczos or auto, for the steps after it",
             setFilter},
            {"--edge", "NAME", withSteps, "clamp, mirror, wrap or transparent, for the steps after it",
             SET(edge = {Edge(parseChoice(v, edgeNames))})},
            {"--with", "FILE", withSteps, "The second image of a formula", setWith},
        {"--params", "P1[,P2,P3,P4]", withSteps, "The sliders of a formula, or p of a kernel; default 0", setParams},
            {"--allow-kernels", nullptr, withSteps, "Run the kernels that a recipe or a saved comparison names", [](Arguments&, const QString&) {}},
        {"--light", "linear|encoded", withSteps, "Work on linear light (default) or on the stored values",
             setLight},
            {"--recipe", "FILE", withSteps, "Take steps, and the light, from a JSON file", addRecipe},
            {"--save-recipe", "FILE", saving, "Write all the steps to one", SET(saveRecipe = v)},
        }},
        {"Files", {
            {"--output", "OUT", process | figure, "Also -o. A file, or with several inputs a folder", SET(output = v)},
            {"--format", "EXT", process, "The type of the files in an output folder", setFormat},
            {"--depth", "8|16|half|float", saving, "Default: the input's, where the format holds it",
             SET(settings.depth = Depth(parseChoice(v, depthNames)))},
            {"--channels", "keep|rgb", saving, "Write one channel as one, or as RGB; default: keep for data",
             setChannels},
            {"--quality", "N", writing, "1 to 100, for lossy formats",
             SET(settings.write.quality = io::parseWholeNumber(v, {1, 100}))},
            {"--max-bytes", "N", saving, "The highest quality that fits; N may end in k or M", setMaxBytes},
            {"--chroma", "444|420", saving, "Full or halved colour, in lossy JPEG and AVIF",
             SET(settings.write.chroma = io::Chroma(parseChoice(v, io::chromaNames)))},
            {"--background", "COLOUR", saving | figure, "Behind a figure, or transparency in a format without it; default white",
             setBackground},
            {"--fast", nullptr, saving, "Decode JPEGs on the GPU, or at a reduced size; not bit-exact", SET(settings.isFast = true)},
            {"--keep-metadata", nullptr, saving, "Keep private and unknown metadata too, such as the location",
             keepAtMost<io::KeptMetadata::All>},
            {"--strip-location", nullptr, saving, "Leave out private and unknown metadata, and georeferencing",
             keepAtMost<io::KeptMetadata::WithoutLocation>},
            {"--strip", nullptr, saving, "Keep only the metadata that says what the pixels are",
             keepAtMost<io::KeptMetadata::None>},
            {"--overwrite", nullptr, writing, "Replace an existing output", SET(settings.write.overwrite = true)},
            {"--skip-existing", nullptr, writing, "Leave an existing output as it is",
             SET(settings.skipExisting = true)},
            {"--frame", "N", all, "Only this frame or page, from 1",
             setFrame},
            {"--layer", "NAME", all, "Only this OpenEXR layer, array of a .npz, or group of bands", SET(settings.read.layer = v)},
            {"--axes", "LETTERS", all, "An array's axes, from NTZCYX, as in YXC; default: a guess", SET(settings.read.axes = io::checkedLetters(v))},
            {"--yuv", "WxH[,FORMAT]", all, "The size of raw video, and FFmpeg's name for its pixels; default yuv420p", SET(settings.read.raw = io::RawVideo::parse(v))},
            {"--data", nullptr, all, "Take the samples as plain numbers: no colour, and no alpha",
             takeAs<io::TakenAs::Data>},
            {"--picture", nullptr, all, "Take them as a picture, where they would be data", takeAs<io::TakenAs::Picture>},
            {"--range", "LOW,HIGH", writing, "What counts as black and white in data; default: from its values", setRange},
            {"--all", nullptr, process | compare, "A file for each frame and layer; in compare, a line for each group of bands",
             SET(allParts = true)},
            {"--all-types", nullptr, process | compare, "Folders also yield .npy, FITS, camera raw and the like, as in compare",
             SET(settings.allTypes = true)},
        }},
        {"The window", {
            {"--view", "NAME[,NAME]", window | figure,
             "single, side, stacked, grid, wipe, flicker or difference; and for stacks, mosaic or composite", setView},
            {"--tiles", "AXIS", window | figure, "A mosaic along N, T, Z or C alone", setTiles},
            {"--overlay", "FILE[,KIND[,OPACITY]]", window | figure,
             "Draw it over the images as labels, outlines, mask, heat, flow or arrows", addOverlay},
            {"--zoom", "fit|PERCENT", window, "Default: fit", setZoom},
            {"--match-sizes", nullptr, window, "Show B at A's size on screen instead of at its zoom",
             SET(matchSizes = true)},
            {"--size", "WxH", window, "Of the image area, in device pixels", setSize},
            {"--screenshot", "OUT", window, "Save the image area once it is finished, and exit", SET(screenshot = v)},
            {"--trim", nullptr, window, "Cut the screenshot down to its images and their labels", SET(trims = true)},
            {"--live", nullptr, window, "Take images from running programs", SET(isLive = true)},
        {"--from", "HOST", window, "Take images from your programs on that machine, through ssh", addHost},
        {"--listen", "[ADDRESS:]PORT", window, "Also from tev's clients, whose usual port is 14158", setListen},
        {"--display", "NAME", window, "How frames reach the screen: auto, interop, opengl or raster",
             SET(display = DisplayPath(parseChoice(v, displayPathNames)))},
            {"--display-range", "auto|full|LOW,HIGH", window | figure, "The values that are shown as black and white",
             setDisplayRange},
            {"--display-stretch", "NAME", window | figure, "linear, log or asinh", SET(look.stretch = Stretch(parseChoice(v, stretchNames)))},
            {"--display-colormap", "NAME", window | figure, "grey, viridis, magma, turbo, diverging, labels or flow",
             SET(look.map = ColorMap(parseChoice(v, colorMapNames)))},
            {"--display-tonemap", "NAME", window | figure, "For HDR: none, reinhard or aces",
             SET(look.toneMap = ToneMap(parseChoice(v, toneMapNames)))},
            {"--display-profile", "ICC", window, "The screen's colour profile; default sRGB", SET(displayProfile = v)},
        }},
        {"Comparing (a broken threshold gives exit status 1)", {
            
            {"--metrics", "LIST|all", compare | window | figure, "Measure these too; in a figure, only these, or none. Keys are below", nameMetrics},
            {"--only", "LIST", compare, "Measure only these, and any that a threshold needs", nameOnly},
            {"--require", "KEY>=X|KEY<=X", compare, "A threshold on any metric; may be repeated", addRequirement},
            {"--min-psnr", "DB", compare, "The least PSNR that passes", LIMIT("psnr", "--min-psnr", parseNumber(v))},
            {"--min-ssim", "X", compare, "The least SSIM", LIMIT("ssim", "--min-ssim", parseNumber(v, {-1, 1}))},
            {"--max-flip", "X", compare, "The most FLIP", LIMIT("flip", "--max-flip", parseNumber(v, {0, 1}))},
            {"--max-error", "X", compare, "The largest error of any channel, white or the range being 1",
             LIMIT("max_error", "--max-error", parseNumber(v, {0, 1e9}))},
            {"--max-differing", "N", compare, "The most pixels that may differ",
             LIMIT("differing_pixels", "--max-differing", io::parseWholeNumber(v, {0, 2e9}))},
            {"--ppd", "X", compare, "FLIP's pixels per degree; default 67",
             SET(pixelsPerDegree = parseNumber(v, pixelsPerDegreeRange))},
            {"--border", "N", compare | window | figure, "Leave out N pixels on each side", SET(matching.border = io::parseWholeNumber(v, {0, maxSide}))},
            {"--mask", "FILE", compare | window | figure, "Leave out the pixels where this image is not black", SET(matching.mask = v)},
            {"--align", nullptr, compare | window | figure, "Find B's shift in frames and in whole pixels, and measure what matches", SET(matching.aligns = true)},
            {"--resize-b", nullptr, compare | window | figure, "Scale B to A's size to measure it", SET(matching.resizesB = true)},
            {"--pair", "RULE", compare, "name, prefix, number or position: how files that are left over meet",
             SET(pairing = Pairing(parseChoice(v, pairingNames)))},
            {"--map", "OUT", compare, "Save the error map; for two folders, a folder of them", SET(map = v)},
            {"--map-kind", "NAME", compare | window | figure, "The map; their names are below. Default: absolute",
             SET(mapKind = MapKind(parseChoice(v, mapNames())))},
            {"--map-gain", "X", compare | window | figure, "Magnify the errors in the map",
             SET(mapGain = parseNumber(v, gainRange))},
            {"--report", "OUT.html", compare, "Save one self-contained page, worst pair first", SET(report = v)},
            {"--csv", "OUT", compare, "Save the figures as a table", SET(csv = v)},
            {"--junit", "OUT", compare, "Save one test case for each pair", SET(junit = v)},
        }},
        {"Figures", {
            {"--label", "TEXT", figure, "For the next input that has none", SET(labels << readable(v))},
            {"--inset", "WxH+X+Y", figure, "A part to enlarge under every pane; may be repeated", addInset},
            {"--maps", nullptr, figure, "A row of error maps; --map-kind and --map-gain imply it", SET(showsMaps = true)},
            {"--width", "N", figure, "In pixels; default 1800", SET(figureWidth = io::parseWholeNumber(v, figureWidthRange))},
        }},
        {"General", {
            {"--backend", "auto|cuda|cpu", all, "cuda fails with the reason instead of falling back",
             SET(settings.backend.kind = BackendKind(parseChoice(v, backendNames)))},
            {"--device", "N", all, "The GPU, from 0; a batch otherwise takes them all", setDevice},
            {"--json", nullptr, compare | info, "Print JSON", SET(json = true)},
            {"--stats", nullptr, info, "Add each channel's range, mean, deviation and odd values", SET(stats = true)},
            {"--help", nullptr, all, "Also -h. Print this", SET(help = true)},
            {"--version", nullptr, all, "Print the version", SET(version = true)},
        }},
    };
    return groups;
}
// clang-format on

} // namespace texelview::cli
