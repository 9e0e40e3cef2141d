#pragma once

#include "cli/formula_option.h"
#include "core/batch/batch.h"
#include "core/live/live_server.h"
#include "core/pairing/pairing.h"
#include "core/sources/reading.h"
#include "core/view/looks.h"
#include "core/view/view_state.h"
#include "io/recipes/step_text.h"

#include <set>

namespace texelview::cli {

enum class Command { Window, Process, Compare, Info, Figure };

/// An option that holds for the steps after it.
template <typename Value>
struct StepOption {
    std::optional<Value> value;
    bool isUsed = false;

    void applyTo(Value& setting) {
        setting = value.value_or(setting);
        isUsed = true;
    }
    bool isIdle() const { return value && !isUsed; }
};

struct Arguments {
    Command command = Command::Window;
    bool help = false;
    bool version = false;
    Paths inputs;
    bool inputsFromStdin = false;
    ProcessSettings settings;
    Path output;
    Paths recipesRead;
    Path saveRecipe;
    QString format;
    bool json = false;
    bool stats = false;
    /// A file, or a line, for each layer and frame.
    bool allParts = false;

    std::vector<texel::Threshold> thresholds;
    MetricList metrics = withStandardMetrics();
    double pixelsPerDegree = 67;
    Path map;
    Path report;
    Path csv;
    Path junit;
    Pairing pairing = Pairing::Name;
    Matching matching;
    /// The options outrank what a saved comparison says.
    Matching matchingOver(const Matching& saved) const {
        return {saved.resizesB || matching.resizesB, saved.aligns || matching.aligns,
                matching.border > 0 ? matching.border : saved.border,
                matching.mask.isEmpty() ? saved.mask : matching.mask,
                settings.range ? settings.range : saved.range};
    }

    /// After its own.
    void addStepsTo(io::Recipe& recipe) const;
    /// Each input, with the part that the options choose.
    std::vector<ImageRequest> requests() const;

    QStringList labels;
    std::vector<texel::Rect> insets;
    std::optional<int> figureWidth;
    std::optional<QColor> background;
    /// As --metrics lists them, without the standard ones; empty if it is not given.
    std::optional<MetricList> namedMetrics;
    /// The standard ones are not measured unless they are named.
    bool hasOnlyNamedMetrics = false;
    /// The first that --metrics or --only names, or else a threshold.
    const texel::MetricInfo* ranksBy = nullptr;

    std::optional<ViewMode> mode;
    /// Empty when not given, and holding nothing for `fit`.
    std::optional<std::optional<double>> zoom;
    std::optional<texel::MapKind> mapKind;
    std::optional<double> mapGain;
    bool matchSizes = false;
    std::optional<StackView> stackView;
    std::optional<char> tilesAlong;
    bool showsMaps = false;
    LookOptions look;
    std::vector<ImageRequest> overlays;
    /// The options outrank what a saved comparison says.
    ViewState viewOver(ViewState saved) const;
    /// With --range, where no display range is given.
    LookOptions lookOptions() const;
    std::optional<texel::Size> size;
    Path screenshot;
    bool trims = false;
    DisplayPath display = DisplayPath::Auto;
    Path displayProfile;
    bool isLive = false;
    std::optional<TcpAddress> tcp;
    /// For ssh.
    QStringList hosts;

    /// --light outranks a recipe's, wherever it stands.
    bool lightIsGiven = false;
    std::set<texel::Light> recipeLights;
    /// For the steps still to come.
    StepOption<std::optional<texel::Filter>> filter;
    StepOption<texel::Edge> edge;
    /// Until the first --formula or --cuda, --with and --params are meant for that, and not for a recipe's.
    bool awaitsFormula = false;
    FormulaOption with{[](const texel::Step& step) { return io::needsOf(step).secondImage; }};
    FormulaOption params{io::takesParams};
};

/// `words` come after the program's name, as losslessText() gives them.
/// Throws an Error that names the option at fault.
Arguments parseArguments(const QStringList& words);

QString helpText();

} // namespace texelview::cli
