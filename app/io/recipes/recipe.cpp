#include "io/recipes/recipe.h"

#include "io/files/atomic_file.h"
#include "io/image_file.h"
#include "io/recipes/cube.h"
#include "io/recipes/kernel_text.h"
#include "io/recipes/step_text.h"
#include "io/support/failure.h"

#include <QRegularExpression>

#include <map>

namespace texelview::io {

using namespace texel;

namespace {

constexpr int version = 1;

QStringList keysOf(const StepInfo& info) {
    QStringList keys{"step"};
    for (const ParameterInfo& parameter : info.allParameters)
        keys << text(parameter.name);
    if (info.filter)
        keys << "filter";
    if (info.edge)
        keys << "edge";
    return keys << "enabled";
}

ParameterValue valueIn(const Json& value, const ParameterInfo& parameter, const Path& folder) {
    NumberRows rows;
    switch (parameter.type) {
    case ParameterType::Number: return value.number();
    case ParameterType::Choice: return double(value.choice(parameter.choices));
    case ParameterType::Text: return value.text().toStdString();
    case ParameterType::ImageFile:
    case ParameterType::TableFile:
    case ParameterType::ProfileFile: return resolvedPath(value.text(), folder).bytes();
    case ParameterType::Points:
    case ParameterType::ChannelPoints:
        for (const Json& point : value.items("point", 65536))
            rows.push_back(point.numbers(2));
        break;
    case ParameterType::Matrix:
        for (const Json& row : value.items("row", 1024))
            rows.push_back(row.numbers(int(row.items("number", 1024).size())));
    }
    return rows;
}

QString jsonOf(const ParameterValue& value, const ParameterInfo& parameter, const Path& folder) {
    switch (parameter.type) {
    case ParameterType::Number: return numberText(std::get<double>(value));
    case ParameterType::Choice: return jsonText(text(parameter.choices[int(std::get<double>(value))]));
    case ParameterType::Text: return jsonText(typedText(value));
    case ParameterType::ImageFile:
    case ParameterType::TableFile:
    case ParameterType::ProfileFile: return jsonText(storedPath(std::get<std::string>(value), folder));
    case ParameterType::Points:
    case ParameterType::ChannelPoints:
    case ParameterType::Matrix: break;
    }
    return "[[" + typedText(value).replace(',', ", ").replace(';', "], [") + "]]";
}

void readParameters(const Json& object, Step& step, const Path& folder) {
    const StepInfo& info = describe(step.kind);
    for (const ParameterInfo& parameter : info.allParameters) {
        const QString key = text(parameter.name);
        // What a flag may leave out, a recipe may.
        const bool isOptional =
            info.syntax == Syntax::Size ||
            (info.syntax != Syntax::Region && &parameter - info.allParameters.data() >= leastValues(info));
        if (!isOptional || object.has(key))
            step.set(parameter.name, valueIn(object[key], parameter, folder));
        else if (parameter.followsPrevious)
            step.set(parameter.name, step.get(std::prev(&parameter)->name));
    }
}

Step stepIn(const Json& item, const Path& folder) {
    std::vector<std::string_view> names;
    for (const StepInfo& info : stepCatalog())
        names.push_back(info.name);
    const QString name = item["step"].text();
    const StepInfo& info = stepCatalog()[item.placing([&] { return parseChoice(name, names); })];
    const Json object = item.withNote(text(info.name));
    object.allowKeys(keysOf(info));

    Step step = makeStep(info.kind);
    readParameters(object, step, folder);
    if (object.has("filter"))
        step.filter = Filter(object["filter"].choice(filterNames));
    if (object.has("edge"))
        step.edge = Edge(object["edge"].choice(edgeNames));
    step.enabled = !object.has("enabled") || object["enabled"].boolean();
    object.placing([&] { validate(step); });
    return step;
}

QString stepLine(const Step& step, const Path& folder) {
    const StepInfo& info = describe(step.kind);
    JsonFields fields{{"step", jsonText(text(info.name))}};
    for (const ParameterInfo& parameter : info.allParameters) {
        const bool isUnused =
            (parameter.type == ParameterType::ChannelPoints && !step.others.contains(parameter.name)) ||
            (parameter.type == ParameterType::Matrix && !step.others.contains(parameter.name)) ||
            (parameter.type == ParameterType::ProfileFile && step.file.empty()) ||
            (parameter.type == ParameterType::ImageFile && step.file.empty() && !takesFile(info));
        if (!isUnused)
            fields.emplace_back(text(parameter.name), jsonOf(step.get(parameter.name), parameter, folder));
    }
    if (info.filter)
        fields.emplace_back("filter", jsonText(text(filterNames[int(step.filter)])));
    if (info.edge)
        fields.emplace_back("edge", jsonText(text(edgeNames[int(step.edge)])));
    if (!step.enabled)
        fields.emplace_back("enabled", "false");
    return jsonLine(fields);
}

QString quoted(QString word) {
    static const QRegularExpression plain(QRegularExpression::anchoredPattern("[A-Za-z0-9_./:,+-]+"));
    if (plain.match(word).hasMatch())
        return word;
    if (readable(word) == word)
        return '\'' + word.replace('\'', R"('\'')") + '\'';
    return "$'" + readable(word.replace('\\', R"(\\)").replace('\'', R"(\')")) + '\'';
}

QStringList flagsBeforeFormula(const Step& step) {
    const FormulaNeeds needs = needsOf(step);
    QStringList flags;
    if (needs.secondImage)
        flags << "--with" << Path(step.file).stored();
    if (std::ranges::count(needs.sliders, true) > 0)
        flags << "--params" << typedText(NumberRows{step.values});
    return flags;
}

/// Steps that name one file, in one state, share what was read from it.
template <typename Value, typename Read>
std::shared_ptr<const Value> sharedContents(const Path& path, Read read, const std::string& part = {}) {
    static std::mutex mutex;
    static std::map<std::pair<std::string, FileStamp>, std::weak_ptr<const Value>> known;
    const std::pair key{identityOf(path) + part, stampOf(path)};
    std::unique_lock lock(mutex);
    std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<const Value> value = known[key].lock();
    if (value)
        return value;
    lock.unlock();
    value = read();
    lock.lock();
    known[key] = value;
    return value;
}

std::shared_ptr<const ReloadableImage> reloadableImageIn(const Path& path, const ReadOptions& part = {}) {
    const auto reload = [file = path.absolute(), stamp = stampOf(path), part] {
        if (stampOf(file) != stamp)
            throw Error(file.shown().toStdString() + ": the file has changed since its step read it");
        return readImage(file, part).image;
    };
    return std::make_shared<const ReloadableImage>(readImage(path, part).image, reload);
}

bool readsAnImage(const Step& step) {
    return step.enabled && step.reloadableImage && !step.file.empty();
}

/// As much of `wanted` as the file has.
ReadOptions partOf(const Path& path, const ReadOptions& wanted) {
    ImageReader reader(path);
    ReadOptions part{.asData = wanted.asData};
    part.frame = wanted.frame <= reader.info(part).frameCount ? wanted.frame : 1;
    part.layer = reader.info(part).layers.contains(wanted.layer) ? wanted.layer : QString();
    return part;
}

} // namespace

Path baseFolderOf(const Path& file) {
    std::error_code error;
    const Path base = std::filesystem::is_fifo(file.native(), error) ? Path("pipe") : file;
    return base.absolute().folder();
}

QString storedPath(const Path& path, const Path& folder) {
    const Path relative = path.absolute().native().lexically_relative(folder.absolute().native());
    // From a folder that is a link, ".." depends on the name by which the file is opened later.
    return (isSameFile(folder / relative, path) ? relative : path.absolute()).stored();
}

Path resolvedPath(const QString& stored, const Path& folder) {
    return stored.startsWith('/') ? Path(stored)
                                  : Path((folder.absolute() / stored).native().lexically_normal());
}

void loadStepFile(Step& step) {
    const Syntax syntax = describe(step.kind).syntax;
    const Path path = step.file;
    if (syntax == Syntax::Kernel && !path.isEmpty() && !step.others.contains("weights"))
        namingFile(path, [&] { setKernel(step, parseKernelText(readText(path))); });
    const bool namesImage = syntax == Syntax::ImageFile || (syntax == Syntax::Formula && !path.isEmpty());
    if (namesImage && !step.secondImage())
        step.reloadableImage = sharedContents<ReloadableImage>(path, [&] { return reloadableImageIn(path); });
    if (usesProfile(step) && !step.space && !path.isEmpty())
        step.space = readMatrixProfile(path);
    if (syntax == Syntax::TableFile && !step.table)
        step.table = sharedContents<ColorTable>(path, [&] {
            return std::make_shared<const ColorTable>(
                namingFile(path, [&] { return parseCube(readText(path)); }));
        });
}

Recipe withImagesLike(Recipe recipe, const ReadOptions& wanted) {
    const auto isFirst = [](const ReadOptions& part) {
        return part.frame == 1 && part.layer.isEmpty() && !part.asData;
    };
    for (Step& step : recipe.steps) {
        const ReadOptions part =
            readsAnImage(step) && !isFirst(wanted) ? partOf(step.file, wanted) : ReadOptions{};
        if (!isFirst(part))
            step.reloadableImage = sharedContents<ReloadableImage>(
                step.file, [&] { return reloadableImageIn(step.file, part); },
                QString("\n%1\n%2\n%3").arg(part.frame).arg(int(part.asData)).arg(part.layer).toStdString());
    }
    return recipe;
}

QStringList remarksOnImages(const Recipe& recipe, const ReadOptions& wanted) {
    QStringList remarks;
    for (const Step& step : recipe.steps) {
        if (!readsAnImage(step))
            continue;
        const ReadOptions part = partOf(step.file, wanted);
        if (const QStringList unread = whatIsLeftUnread(readInfo(step.file, part), part.frame);
            !unread.isEmpty())
            remarks << Path(step.file).shown() + ": " + unread.join(' ');
    }
    remarks.removeDuplicates();
    return remarks;
}

Paths filesOf(const Recipe& recipe) {
    Paths files;
    for (const Step& step : recipe.steps)
        if (!step.file.empty())
            files << step.file;
    return files;
}

Recipe recipeIn(const Json& object, const Path& folder) {
    Recipe recipe;
    if (object.has("light"))
        recipe.light = Light(object["light"].choice(lightNames));
    for (const Json& item : object["steps"].items("step", mostSteps))
        recipe.steps.push_back(stepIn(item, folder));
    return recipe;
}

JsonFields recipeFields(const Recipe& recipe, const Path& folder) {
    QStringList steps;
    for (const Step& step : recipe.steps)
        steps << stepLine(step, folder);
    return {{"light", jsonText(text(lightNames[int(recipe.light)]))}, {"steps", jsonList(steps)}};
}

Recipe parseRecipe(const QString& text, const Path& folder) {
    const Json root = Json::parse(text, version);
    root.allowKeys({"version", "light", "steps"});
    return recipeIn(root, folder);
}

Recipe readRecipe(const Path& path) {
    return namingFile(path, [&] {
        Recipe recipe = parseRecipe(readText(path), baseFolderOf(path));
        for (std::size_t i = 0; i < recipe.steps.size(); ++i)
            if (recipe.steps[i].enabled)
                namingFile("step " + std::to_string(i + 1), [&] { loadStepFile(recipe.steps[i]); });
        return recipe;
    });
}

void writeRecipe(const Path& path, const Recipe& recipe, bool overwrite) {
    const JsonFields fields =
        JsonFields{{"version", QString::number(version)}} + recipeFields(recipe, baseFolderOf(path));
    writeFile(path, jsonBlock(fields).toUtf8() + '\n', overwrite);
}

QString commandLineFor(const Recipe& recipe, const Path& input, const QStringList& options) {
    QStringList words = QStringList{"texelview", "process", input.stored()} + options;
    if (recipe.light != Light::Linear)
        words << "--light" << text(lightNames[int(recipe.light)]);
    // These two flags hold for all the steps after them.
    std::optional<Filter> filter;
    std::optional<Edge> edge;
    for (const Step& step : recipe.steps) {
        const StepInfo& info = describe(step.kind);
        if (!step.enabled || (info.syntax == Syntax::Size && stepArgument(step) == "x"))
            continue;
        if (info.filter && filter.value_or(*info.filter) != step.filter)
            words << "--filter" << text(filterNames[int(filter.emplace(step.filter))]);
        if (info.edge && edge.value_or(*info.edge) != step.edge)
            words << "--edge" << text(edgeNames[int(edge.emplace(step.edge))]);
        words << flagsBeforeFormula(step) << "--" + text(info.name);
        if (stepArgument(step).startsWith("--"))
            words.last() += '=' + stepArgument(step);
        else if (info.syntax != Syntax::None)
            words << stepArgument(step);
    }
    std::ranges::transform(words, words.begin(), quoted);
    return words.join(' ');
}

} // namespace texelview::io
