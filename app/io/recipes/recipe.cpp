#include "io/recipes/recipe.h"
#include "base/messages.h"

#include "io/files/atomic_file.h"
#include "io/recipes/step_text.h"
#include "io/support/failure.h"

namespace texelview::io {

using namespace texel;

namespace {

constexpr int version = 1;

QStringList keysOf(const StepInfo& info) {
    QStringList keys{"step"};
    for (const ParameterInfo& parameter : info.parameters)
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
    case ParameterType::KernelFile:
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
    case ParameterType::KernelFile:
    case ParameterType::ProfileFile: return jsonText(storedPath(std::get<std::string>(value), folder));
    case ParameterType::Points:
    case ParameterType::ChannelPoints:
    case ParameterType::Matrix: break;
    }
    return "[[" + typedText(value).replace(',', ", ").replace(';', "], [") + "]]";
}

void readParameters(const Json& object, Step& step, const Path& folder) {
    const StepInfo& info = describe(step.kind);
    for (const ParameterInfo& parameter : info.parameters) {
        const QString key = text(parameter.name);
        if (&parameter - info.parameters.data() < info.required || object.has(key))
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
        step.filter = filterChosen(object["filter"].choice(filterChoices));
    if (object.has("edge"))
        step.edge = Edge(object["edge"].choice(edgeNames));
    step.enabled = !object.has("enabled") || object["enabled"].boolean();
    object.placing([&] { validate(step); });
    return step;
}

QString stepLine(const Step& step, const Path& folder) {
    const StepInfo& info = describe(step.kind);
    JsonFields fields{{"step", jsonText(text(info.name))}};
    for (const ParameterInfo& parameter : info.parameters) {
        const ParameterValue& value = step.get(parameter.name);
        const bool isUnused = value == ParameterValue(NumberRows()) ||
                              (parameter.isFile() && step.file().empty() && !info.needsFile());
        if (!isUnused)
            fields.emplace_back(text(parameter.name), jsonOf(value, parameter, folder));
    }
    if (info.filter && step.filter)
        fields.emplace_back("filter", jsonText(text(filterNames[int(*step.filter)])));
    if (info.edge)
        fields.emplace_back("edge", jsonText(text(edgeNames[int(step.edge)])));
    if (!step.enabled)
        fields.emplace_back("enabled", "false");
    return jsonLine(fields);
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

Recipe withoutColorSteps(Recipe recipe) {
    std::erase_if(recipe.steps,
                  [](const Step& step) { return describe(step.kind).group == StepGroup::Color; });
    return recipe;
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
    if (const auto open = std::ranges::find_if(recipe.steps, readsOpenImage); open != recipe.steps.end())
        refuse(QString("%1: a step reads %2, which is in no file; save that first, and choose the file")
                   .arg(path.shown(), Path(open->file()).shown()));
    const JsonFields fields =
        JsonFields{{"version", QString::number(version)}} + recipeFields(recipe, baseFolderOf(path));
    writeFile(path, jsonBlock(fields).toUtf8() + '\n', overwrite);
}

bool setsFraming(const Step& step) {
    const StepAction action = describe(step.kind).action;
    return step.enabled &&
           (action == StepAction::Crop || action == StepAction::Turn || action == StepAction::Straighten);
}

std::vector<Step> framingStepsOf(const Recipe& recipe) {
    std::vector<Step> steps;
    std::ranges::copy_if(recipe.steps, std::back_inserter(steps), setsFraming);
    return steps;
}

} // namespace texelview::io
