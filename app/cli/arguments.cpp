#include "cli/arguments.h"
#include "io/recipes/kernel_files.h"

#include "base/messages.h"
#include "cli/options.h"

namespace texelview::cli {

using namespace texel;

namespace {

const QStringList commandNames{"the window", "process", "compare", "info", "figure"};

const Option* findOption(const QString& flag) {
    const QString name = flag == "-o" ? "--output" : flag == "-h" ? "--help" : flag;
    for (const OptionGroup& group : optionGroups())
        for (const Option& option : group.options)
            if (name == option.name)
                return &option;
    return nullptr;
}

void addStep(Arguments& arguments, const StepInfo& info, const QString& value) {
    Step step = io::parseStep(info, value);
    if (io::isUserKernel(step))
        io::allowKernel(step.file());
    io::loadStepFile(step);
    if (info.filter)
        arguments.filter.applyTo(step.filter);
    if (info.edge)
        arguments.edge.applyTo(step.edge);
    arguments.awaitsFormula &= info.name != "formula" && !io::isUserKernel(step);
    arguments.with.applyTo(step);
    arguments.params.applyTo(step);
    arguments.settings.recipe.steps.push_back(std::move(step));
}

/// Takes the option at the front of `words`, and its value.
void takeOption(Arguments& arguments, QStringList& words) {
    const QString word = words.takeFirst();
    const QString flag = word.section('=', 0, 0);
    try {
        const Option* option = findOption(flag);
        const StepInfo* step = flag.startsWith("--") ? io::findStep(flag.mid(2)) : nullptr;
        if (!option && !step)
            refuse("unknown option; see --help, and put -- before a file name that starts with a dash");
        if (((option ? option->commands : withSteps) & in(arguments.command)) == 0)
            refuse("not an option of " + commandNames[int(arguments.command)]);

        const QString expected = option ? option->argument : io::text(step->argument);
        QString value = word.section('=', 1);
        if (expected.isEmpty() && word != flag)
            refuse("takes no value");
        if (!expected.isEmpty() && word == flag && !words.isEmpty() && !words.first().startsWith("--"))
            value = words.takeFirst();
        if (!expected.isEmpty() && value.isEmpty())
            refuse("needs a value: " + expected);

        if (option)
            option->apply(arguments, value);
        else
            addStep(arguments, *step, value);
        if (arguments.settings.recipe.steps.size() > io::mostSteps)
            refuse(QString("more than %1 steps").arg(io::mostSteps));
    } catch (const std::exception&) {
        refuse(flag + ": " + messageOf(std::current_exception()));
    }
}

void checkFormulas(const Arguments& arguments) {
    bool hasFormula = false;
    for (const Step& step : arguments.settings.recipe.steps) {
        hasFormula |= describe(step.kind).name == "formula";
        if (step.enabled && io::needsOf(step).secondImage && step.file().empty())
            refuse("--formula: it reads a second image, which --with must name");
    }
    if (!hasFormula && arguments.with.isGiven())
        refuse("--with: there is no --formula for it");
    if (!hasFormula && arguments.params.isGiven() &&
        std::ranges::none_of(arguments.settings.recipe.steps, io::isUserKernel))
        refuse("--params: there is no --formula or --cuda for it");
}

/// The window can ask, and a recipe that is only saved does not run.
void checkKernels(const Arguments& arguments) {
    const Paths waiting = io::kernelsAwaitingConsent(arguments.settings.recipe);
    const bool runsUnasked =
        arguments.command != Command::Window && (!arguments.inputs.isEmpty() || arguments.inputsFromStdin);
    if (runsUnasked && !waiting.isEmpty())
        refuse(QString("--recipe: it would run %1, which is a program; --allow-kernels agrees to that")
                   .arg(waiting[0].shown()));
}

/// An option that no input could make apply is a mistake, and the result would not be what was meant.
void checkEachOptionApplies(const Arguments& arguments) {
    const bool makesMaps =
        arguments.command != Command::Compare || !arguments.map.isEmpty() || !arguments.report.isEmpty();
    const std::pair<bool, const char*> mistakes[]{
        {arguments.filter.isIdle(),
         "--filter: no step after it takes a filter; put it before the step that it is for"},
        {arguments.edge.isIdle(),
         "--edge: no step after it takes an edge rule; put it before the step that it is for"},
        {arguments.mapKind && !makesMaps, "--map-kind: there is no --map or --report for it"},
        {arguments.mapGain && !makesMaps, "--map-gain: there is no --map or --report for it"},
        {arguments.settings.range && arguments.settings.read.takenAs == io::TakenAs::Picture,
         "--range: it is for data, and --picture leaves none"},
        {arguments.mode && arguments.command == Command::Figure,
         "--view: a figure takes mosaic or composite; --maps adds the differences"},
        {arguments.trims && arguments.screenshot.isEmpty(), "--trim: there is no --screenshot for it"}};
    for (const auto& [isMade, message] : mistakes)
        if (isMade)
            refuse(message);
}

void settleMetrics(Arguments& arguments) {
    MetricList needed = arguments.namedMetrics.value_or(MetricList());
    for (const Threshold& threshold : arguments.thresholds)
        needed.push_back(threshold.metric);
    if (arguments.hasOnlyNamedMetrics)
        arguments.metrics = inCatalogOrder(needed);
    if (!arguments.ranksBy && !arguments.thresholds.empty())
        arguments.ranksBy = arguments.thresholds[0].metric;
}

QString helpLine(const QString& flag, const QString& argument, const QString& help) {
    return QString("  %1 %2\n").arg((flag + ' ' + argument).leftJustified(25), help);
}

} // namespace

ViewState Arguments::viewOver(ViewState saved) const {
    saved.map = mapKind.value_or(saved.map);
    saved.gain = mapGain.value_or(saved.gain);
    saved.stack = stackView.value_or(tilesAlong ? StackView::Mosaic : saved.stack);
    saved.tilesAlong = tilesAlong.value_or(saved.tilesAlong);
    saved.matching = matchingOver(saved.matching);
    return saved;
}

LookOptions Arguments::lookOptions() const {
    LookOptions options = look;
    // Left to itself, a spectrum takes a colour map.
    if (!look.mode && look.map == ColorMap::Grey &&
        std::ranges::count(settings.recipe.steps, stepKindNamed("spectrum"), &Step::kind) > 0)
        options.mode = RangeMode::Auto;
    if (!look.mode && settings.range)
        std::tie(options.mode, options.range) = std::pair(RangeMode::Manual, *settings.range);
    return options;
}

std::vector<ImageRequest> Arguments::requests() const {
    std::vector<ImageRequest> all;
    for (const Path& input : inputs)
        all.push_back({input, {}, io::Part::of(settings.read)});
    return all;
}

void Arguments::addStepsTo(io::Recipe& recipe) const {
    if (lightIsGiven || recipe.steps.empty())
        recipe.light = settings.recipe.light;
    recipe.steps.insert(recipe.steps.end(), settings.recipe.steps.begin(), settings.recipe.steps.end());
}

Arguments parseArguments(const QStringList& allWords) {
    Arguments arguments;
    QStringList words = allWords;
    arguments.awaitsFormula = std::ranges::any_of(words, [](const QString& word) {
        return QStringList{"--formula", "--cuda"}.contains(word.section('=', 0, 0));
    });
    // Before any recipe is read.
    if (words.mid(0, words.indexOf("--")).contains("--allow-kernels"))
        io::allowAllKernels();
    if (const auto index = commandNames.indexOf(words.value(0)); index > 0) {
        arguments.command = Command(index);
        words.removeFirst();
    }
    while (!words.isEmpty() && words.first() != "--") {
        if (words.first() == "-" && arguments.command == Command::Process) {
            arguments.inputsFromStdin = true;
            words.removeFirst();
        } else if (words.first().startsWith('-')) {
            takeOption(arguments, words);
        } else {
            arguments.inputs << words.takeFirst();
        }
    }
    for (const QString& word : words.mid(1))
        arguments.inputs << word;
    checkFormulas(arguments);
    checkKernels(arguments);
    checkEachOptionApplies(arguments);
    if (arguments.recipeLights.size() > 1 && !arguments.lightIsGiven)
        refuse("--recipe: the recipes work in different lights; choose one with --light");
    settleMetrics(arguments);
    if (arguments.settings.skipExisting && arguments.settings.write.overwrite)
        refuse("--overwrite and --skip-existing contradict each other");
    return arguments;
}

QString helpText() {
    QString text =
        "Usage:\n"
        "  texelview [FILE|FOLDER...] [STEPS] [OPTIONS]       open the window\n"
        "  texelview process IN... -o OUT [STEPS] [OPTIONS]   IN may be a folder, or - for a list on stdin\n"
        "  texelview compare A B... [STEPS] [OPTIONS]         images or folders against the first\n"
        "  texelview figure IN... -o OUT [STEPS] [OPTIONS]    labelled panes with insets, as PNG or PDF\n"
        "  texelview info [FILE] [--stats] [--json]           a file, or the back end\n"
        "\nSteps, which run in the order typed:\n";
    for (const StepInfo& info : stepCatalog())
        text += helpLine("--" + io::text(info.name), io::text(info.argument), io::text(info.help));
    for (const OptionGroup& group : optionGroups()) {
        text += QString("\n%1:\n").arg(group.title);
        for (const Option& option : group.options)
            text += helpLine(option.name, option.argument, option.help);
    }
    text += "\nMetrics, of which those with a * are measured unless --only is given:\n";
    for (const MetricInfo* metric : knownMetrics())
        text += helpLine(io::text(metric->key), metric->isStandard ? "*" : "", io::text(metric->help));
    text += helpLine("MODULE:FUNCTION", "", "What that function in Python gives for A and B");
    text += "\nMaps:";
    for (const std::string_view name : mapNames())
        text += ' ' + io::text(name);
    return text + "\n\nExit status: 0 done, 1 a threshold was broken, 2 an error.\n";
}

} // namespace texelview::cli
