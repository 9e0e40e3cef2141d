#include "io/recipes/kernel_files.h"

#include "base/messages.h"
#include "io/recipes/json.h"
#include "io/support/failure.h"

#include <QRegularExpression>

#include <mutex>
#include <set>

namespace texelview::io {

namespace {

using texel::KernelSource;

std::mutex kernelsMutex;
std::set<Path> allowedKernels;
bool allowsAllKernels = false;
std::vector<std::weak_ptr<const KernelSource>> sourcesInUse;

/// Not the file's identity, as editors save by making a new one.
Path nameForConsent(const Path& path) {
    std::error_code unreadable;
    const Path name = weakly_canonical(path.absolute().native(), unreadable);
    return unreadable ? path.absolute() : name;
}

std::string textOfKernel(const Path& path) {
    return namingFile(path, [&] {
        const QString text = readText(path);
        if (text.contains(QChar()))
            refuse("it is no text");
        return text.toStdString();
    });
}

/// Any that is not beside its includer is left to the compiler, which knows the Toolkit's.
void addHeaders(const Path& includer, const std::string& text, KernelSource& source,
                std::map<std::string, Path>& found, Paths& sought) {
    static const QRegularExpression include(R"(^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)\")",
                                            QRegularExpression::MultilineOption);
    for (const QRegularExpressionMatch& match : include.globalMatch(QString::fromStdString(text))) {
        const std::string name = match.captured(1).toStdString();
        const Path path = includer.folder() / name;
        sought << path;
        if (std::error_code absent; !is_regular_file(path.native(), absent))
            continue;
        if (const auto [known, isNew] = found.emplace(name, path); isNew)
            addHeaders(path, source.headers[name] = textOfKernel(path), source, found, sought);
        else if (!isSameFile(known->second, path))
            refuse(
                QString("%1 and %2 are included by the same name").arg(known->second.shown(), path.shown()));
    }
}

std::shared_ptr<const KernelSource> sharedSource(const KernelSource& source) {
    const std::scoped_lock lock(kernelsMutex);
    std::erase_if(sourcesInUse, [](const auto& each) { return each.expired(); });
    for (const auto& each : sourcesInUse)
        if (auto same = each.lock(); same && *same == source)
            return same;
    auto made = std::make_shared<const KernelSource>(source);
    sourcesInUse.emplace_back(made);
    return made;
}

} // namespace

void allowKernel(const Path& path) {
    const Path name = nameForConsent(path);
    const std::scoped_lock lock(kernelsMutex);
    allowedKernels.insert(name);
}

void allowAllKernels() {
    const std::scoped_lock lock(kernelsMutex);
    allowsAllKernels = true;
}

bool isKernelAllowed(const Path& path) {
    const Path name = nameForConsent(path);
    const std::scoped_lock lock(kernelsMutex);
    return allowsAllKernels || allowedKernels.contains(name);
}

Paths kernelsAwaitingConsent(const Recipe& recipe) {
    Paths files;
    for (const texel::Step& step : recipe.steps)
        if (step.enabled && isUserKernel(step) && !isKernelAllowed(step.file()) &&
            !files.contains(step.file()))
            files << step.file();
    return files;
}

bool KernelFile::renew(Recipe& recipe) const {
    bool isChanged = false;
    for (texel::Step& step : recipe.steps) {
        if (isUserKernel(step) && step.file() == path.bytes() && step.kernel != source) {
            step.kernel = source;
            isChanged = true;
        }
    }
    return isChanged;
}

KernelFile readKernel(const Path& path) {
    KernelFile file{path};
    KernelSource source{textOfKernel(path)};
    std::map<std::string, Path> found;
    addHeaders(path, source.text, source, found, file.headers);
    file.source = sharedSource(source);
    return file;
}

} // namespace texelview::io
