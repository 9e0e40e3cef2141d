#pragma once

#include "model/batch.h"
#include "model/view_state.h"

#include <set>

namespace texelview::cli {

enum class Command { Window, Process, Compare, Info };

struct Thresholds {
    std::optional<double> minPsnr;
    std::optional<double> minSsim;
    std::optional<double> maxFlip;
    std::optional<double> maxError;
    std::optional<double> maxDiffering;
};

struct Arguments {
    Command command = Command::Window;
    bool help = false;
    bool version = false;
    QStringList inputs;
    bool inputsFromStdin = false;
    ProcessSettings settings;
    QString output;
    QString saveRecipe;
    QString format;
    bool json = false;

    Thresholds thresholds;
    double pixelsPerDegree = 67;
    QString map;
    QString report;
    QString csv;

    std::optional<ViewMode> mode;
    /// Empty when not given, and holding nothing for `fit`.
    std::optional<std::optional<double>> zoom;
    std::optional<texel::MapKind> mapKind;
    std::optional<double> mapGain;
    bool matchSizes = false;
    std::optional<texel::Size> size;
    QString screenshot;
    DisplayPath display = DisplayPath::Auto;
    QString displayProfile;

    /// --light outranks a recipe's, wherever it stands.
    bool lightIsGiven = false;
    std::set<texel::Light> recipeLights;
    /// For the steps still to come.
    std::optional<texel::Filter> filter;
    std::optional<texel::Edge> edge;
};

/// `words` come after the program's name. Throws an Error that names the option at fault.
Arguments parseArguments(const QStringList& words);

QString helpText();

} // namespace texelview::cli
