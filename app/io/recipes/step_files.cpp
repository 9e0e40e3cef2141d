#include "io/color/icc_profile.h"
#include "io/recipes/cube.h"
#include "io/recipes/kernel_files.h"
#include "io/recipes/kernel_text.h"
#include "io/recipes/recipe.h"
#include "io/recipes/step_text.h"
#include "io/support/failure.h"

namespace texelview::io {

using namespace texel;

namespace {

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

SecondImagePtr secondImageIn(const Path& path, const Part& part = {}) {
    const auto reload = [file = path.absolute(), stamp = stampOf(path), part] {
        if (stampOf(file) != stamp)
            throw Error(file.shown().toStdString() + ": the file has changed since its step read it");
        return readImage(file, part.reading()).image;
    };
    return std::make_shared<const SecondImage>(readImage(path, part.reading()).image, reload);
}

bool readsAnImage(const Step& step) {
    return step.enabled && step.image && step.image->canGiveWay() && !step.file().empty();
}

/// As much of `wanted` as the file has.
Part partOf(const Path& path, const Part& wanted) {
    ImageReader reader(path);
    Part part{.takenAs = wanted.takenAs, .raw = wanted.raw};
    const FileInfo plain = reader.info(part.reading());
    part.axes = plain.axesOrigin != AxesOrigin::File && std::ssize(plain.axes) == wanted.axes.size()
                    ? wanted.axes
                    : QString();
    part.layer = plain.layers.contains(wanted.layer) ? wanted.layer : QString();
    part.frame = wanted.frame <= reader.info(part.reading()).frameCount ? wanted.frame : 1;
    return part;
}

} // namespace

void loadStepFile(Step& step) {
    const StepInfo& info = describe(step.kind);
    const Path path = step.file();
    if (path.isEmpty() && !info.needsFile())
        return;
    if (info.has(ParameterType::Matrix) && step.get("weights") == ParameterValue(NumberRows()))
        namingFile(path, [&] { setKernel(step, parseKernelText(readText(path))); });
    if (info.has(ParameterType::ImageFile) && !step.image)
        step.image = sharedContents<SecondImage>(path, [&] { return secondImageIn(path); });
    if (isUserKernel(step) && !step.kernel && isKernelAllowed(path))
        step.kernel = readKernel(path).source;
    if (usesProfile(step) && !step.space)
        step.space = readMatrixProfile(path);
    if (info.has(ParameterType::TableFile) && !step.table)
        step.table = sharedContents<ColorTable>(path, [&] {
            return std::make_shared<const ColorTable>(
                namingFile(path, [&] { return parseCube(readText(path)); }));
        });
}

Recipe withImagesLike(Recipe recipe, const Part& wanted) {
    for (Step& step : recipe.steps) {
        if (const auto* open = dynamic_cast<const OpenSecondImage*>(step.image.get()); open && step.enabled)
            step.image = open->like(wanted);
        const Part part = readsAnImage(step) && wanted != Part{} ? partOf(step.file(), wanted) : Part{};
        if (part != Part{})
            step.image = sharedContents<SecondImage>(
                step.file(), [&] { return secondImageIn(step.file(), part); },
                QString("\n%1\n%2\n%3\n%4")
                    .arg(part.frame)
                    .arg(int(part.takenAs))
                    .arg(part.axes, part.layer)
                    .toStdString());
    }
    return recipe;
}

QStringList remarksOnImages(const Recipe& recipe, const Part& wanted) {
    QStringList remarks;
    for (const Step& step : recipe.steps) {
        if (!readsAnImage(step))
            continue;
        const Part part = partOf(step.file(), wanted);
        if (const QStringList unread = whatIsLeftUnread(readInfo(step.file(), part.reading()), part.frame);
            !unread.isEmpty())
            remarks << Path(step.file()).shown() + ": " + unread.join(' ');
    }
    remarks.removeDuplicates();
    return remarks;
}

Paths filesOf(const Recipe& recipe) {
    Paths files;
    for (const Step& step : recipe.steps)
        if (!step.file().empty() && !readsOpenImage(step))
            files << step.file();
    return files;
}

} // namespace texelview::io
