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
Path realPathOf(const Path& path) {
    std::error_code unreadable;
    const Path name = weakly_canonical(path.absolute().native(), unreadable);
    return unreadable ? path.absolute() : name;
}

QString textOfKernel(const Path& path) {
    return namingFile(path, [&] {
        QString text = readText(path);
        if (text.contains(QChar()))
            refuse("it is no text");
        return text;
    });
}

/// Reads a kernel with its own headers. The compiler knows those only by name, so each gets one name, by
/// which all include it: its path from the kernel's folder. Any that is not beside its includer may be the
/// Toolkit's.
class HeaderGatherer {
public:
    explicit HeaderGatherer(const Path& kernel) : folder_(realPathOf(kernel.folder())) {
        source.text = textOf(kernel);
    }

    KernelSource source;
    Paths sought;

private:
    std::string textOf(const Path& file) {
        static const QRegularExpression include(R"(^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)\")",
                                                QRegularExpression::MultilineOption);
        const QString text = textOfKernel(file);
        QString renamed;
        qsizetype done = 0;
        for (const QRegularExpressionMatch& match : include.globalMatch(text)) {
            const Path header = file.folder() / match.captured(1);
            sought << header;
            if (std::error_code absent; !is_regular_file(header.native(), absent))
                continue;
            renamed += text.mid(done, match.capturedStart(1) - done) + gather(header);
            done = match.capturedEnd(1);
        }
        return (renamed + text.mid(done)).toStdString();
    }

    QString gather(const Path& header) {
        QString name = Path(realPathOf(header).native().lexically_relative(folder_.native())).shown();
        if (const auto [place, isNew] = source.headers.try_emplace(name.toStdString()); isNew)
            place->second = textOf(header);
        return name;
    }

    Path folder_;
};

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
    const Path name = realPathOf(path);
    const std::scoped_lock lock(kernelsMutex);
    allowedKernels.insert(name);
}

void allowAllKernels() {
    const std::scoped_lock lock(kernelsMutex);
    allowsAllKernels = true;
}

bool isKernelAllowed(const Path& path) {
    const Path name = realPathOf(path);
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
    const HeaderGatherer read(path);
    return {path, sharedSource(read.source), read.sought};
}

} // namespace texelview::io
