// Browsing, playing and saving a kernel in the real window: texelview-browse-bench cpu|cuda [raster]
// [long|beside|kernel]
#include "app/driver.h"
#include "io/many_parts.h"
#include "io/recipes/kernel_files.h"

#include <QElapsedTimer>
#include <QListView>

#include <cstdio>

#include <fstream>
#include <sys/resource.h>
#include <texel/error.h>
#include <unistd.h>

using namespace texel;
using namespace texelview;

namespace {

/// From the start of `action` until a frame of `path` has been painted.
double millisecondsToShow(Driver& user, const QString& path, const std::function<void()>& action) {
    QEventLoop loop;
    bool isShown = false;
    QObject::connect(&user.window.view(), &ImageView::frameShown, &loop, [&] {
        const Document* document = user.workspace().images.current();
        const auto& panes = static_cast<PresenterClient&>(user.window.view()).frame().scene.panes;
        isShown |= document && document->path() == path && !panes.empty() && document->result() &&
                   panes[0].content.picture == document->result();
        if (isShown)
            loop.quit();
    });
    QElapsedTimer clock;
    clock.start();
    action();
    if (!isShown)
        loop.exec();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
    return double(clock.nsecsElapsed()) / 1e6;
}

void rest(Driver& user) {
    if (!user.settle() ||
        !QTest::qWaitFor([&] { return !user.window.browser().readingAhead().isRunning(); }, 60000))
        throw Error("the window does not settle");
    QTest::qWait(300);
}

void report(const char* name, std::vector<double> times) {
    std::ranges::sort(times);
    std::printf("%-44s median %7.1f ms, from %.1f to %.1f\n", name, times[times.size() / 2], times.front(),
                times.back());
}

QString nameOf(int index) {
    return QString("%1.jpg").arg(index);
}

/// Links, so that a large folder costs no time to make.
void fill(const Files& files, Size size, int count) {
    const QString first = files.add(nameOf(0), test_images::photoLike(size, {.hasAlpha = false}));
    for (int i = 1; i < count; ++i)
        QFile::link(first, files.filePath(nameOf(i)));
}

void timeNextImage(const MainWindow::Options& options) {
    constexpr int count = 22;
    const Files files;
    fill(files, {6000, 4000}, count);
    Driver user(options);
    user.window.resize(1920, 1080);
    user.window.open({files.path()});
    std::vector<double> times;
    std::vector<double> repaints;
    for (int i = 1; i < count; ++i) {
        rest(user);
        QElapsedTimer clock;
        clock.start();
        user.window.view().repaintAnnotations();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
        repaints.push_back(double(clock.nsecsElapsed()) / 1e6);
        rest(user);
        times.push_back(
            millisecondsToShow(user, files.filePath(nameOf(i)), [&] { user.trigger("nextImage"); }));
    }
    std::printf("%s, %s\n", qPrintable(user.text("statusDevice")), qPrintable(user.text("statusPath")));
    report("next 24-megapixel image", times);
    report("the floor: painting the same frame again", repaints);
}

void timeFolder(const MainWindow::Options& options, int count) {
    const Files files;
    fill(files, {640, 480}, count);
    std::vector<double> first;
    std::vector<double> listed;
    std::vector<double> last;
    for (int repetition = 0; repetition < 5; ++repetition) {
        Driver user(options);
        user.window.open({});
        rest(user);
        QElapsedTimer clock;
        clock.start();
        first.push_back(
            millisecondsToShow(user, files.filePath(nameOf(0)), [&] { user.window.open({files.path()}); }));
        while (user.find<QListView>("filmstrip")->model()->rowCount() < count)
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::processEvents();
        listed.push_back(double(clock.nsecsElapsed()) / 1e6);
        rest(user);
        last.push_back(
            millisecondsToShow(user, files.filePath(nameOf(count - 1)), [&] { user.trigger("lastImage"); }));
    }
    std::printf("A folder of %d files\n", count);
    report("first image", first);
    report("filmstrip", listed);
    report("End, to the last image", last);
}

double residentMegabytes() {
    std::ifstream pages("/proc/self/statm");
    double all = 0;
    double resident = 0;
    pages >> all >> resident;
    return resident * double(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// The peak is the process's, so this runs alone.
void timeBesideLargeFile(const MainWindow::Options& options, int side) {
    const Files files;
    io::test::writeTiffOf(files.filePath("b.tif"), {.side = side, .bands = 3, .tile = 256});
    const QString small = files.add("a.png", grey({64, 64}, 9));
    Driver user(options);
    const double shown = millisecondsToShow(user, small, [&] { user.window.open({small}); });
    rest(user);
    const QAbstractItemModel* strip = user.find<QListView>("filmstrip")->model();
    if (!QTest::qWaitFor([&] { return strip->index(1, 0).data(Qt::DecorationRole).isValid(); }, 120000))
        throw Error("there is no thumbnail");
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("A small image beside a tiled TIFF of %d pixels a side: shown in %.0f ms, at most %ld MB\n",
                side, shown, usage.ru_maxrss / 1000);
}

/// Plays two 1080p sequences side by side, once round and then for `timed` frames.
void timePlayback(const MainWindow::Options& options, int count, int timed) {
    const Files a;
    const Files b;
    fill(a, {1920, 1080}, count);
    fill(b, {1920, 1080}, count);
    Driver user(options);
    user.window.resize(1920, 1080);
    user.window.open({a.path(), b.path()});
    rest(user);
    Player& player = user.window.series().player();
    player.framesPerSecond = 1000;
    QEventLoop loop;
    QElapsedTimer clock;
    int shown = 0;
    double peak = 0;
    QObject::connect(&user.window.browser(), &Browser::arrived, &loop, [&] {
        peak = std::max(peak, residentMegabytes());
        if (++shown == count)
            clock.start();
        if (shown == count + timed)
            loop.quit();
    });
    user.trigger("play");
    loop.exec();
    std::printf("Two sequences of %d frames: %.0f frames a second, at most %.0f MB of a budget of %.0f\n",
                count, timed * 1e9 / double(clock.nsecsElapsed()), peak, double(hostBudget().limit()) / 1e6);
}

/// From a save of the Gaussian example, or a move of its slider, until the new result has been painted.
void timeKernel(const MainWindow::Options& options, Size size) {
    setKernelSettings({.isInteractive = true});
    const Files files;
    QFile example(":/kernels/gaussian.cu");
    const QByteArray text = example.open(QIODevice::ReadOnly) ? example.readAll() : QByteArray();
    Step step = makeStep("cuda", {{"file", files.add("k.cu", text).toStdString()}});
    io::allowKernel(step.file());
    io::loadStepFile(step);
    Driver user(options);
    if (!user.open({files.add("a.tif", test_images::photoLike(size, {.hasAlpha = false}))}))
        throw Error("the image does not open");
    const Document& document = *user.workspace().images.current();
    const auto timeOf = [&](const std::function<void()>& action) {
        rest(user);
        QEventLoop loop;
        QObject::connect(&document, &Document::failed, &loop, [&] { loop.exit(1); });
        QObject::connect(&user.window.view(), &ImageView::frameShown, &loop, [&, before = document.result()] {
            const auto& panes = static_cast<PresenterClient&>(user.window.view()).frame().scene.panes;
            if (document.result() != before && panes.back().content.picture == document.result())
                loop.quit();
        });
        QElapsedTimer clock;
        clock.start();
        action();
        if (loop.exec() != 0)
            throw Error(document.failure().toStdString());
        return double(clock.nsecsElapsed()) / 1e6;
    };
    std::printf("%s\n", toString(size).c_str());
    report("the first run", {timeOf([&] { user.steps().add(step); })});
    std::vector<double> saves, moves;
    for (int i = 1; i <= 15; ++i) {
        saves.push_back(timeOf([&] {
            files.add("k.cu", QByteArray(text).replace("SIGMA = 2",
                                                       "SIGMA = 2.0" + QByteArray::number(size.width + i)));
        }));
        step = user.steps().steps().at(0);
        step.set("p1", double(i));
        moves.push_back(timeOf([&] { user.steps().replace(0, step); }));
    }
    report("a save", saves);
    report("a slider", moves);
}

} // namespace

int main(int argc, char** argv) try {
    const QStringList words(argv + 1, argv + argc);
    const Desktop desktop;
    const bool onCuda = words.contains("cuda");
    const MainWindow::Options options{
        .settings = {.backend = {onCuda ? BackendKind::Cuda : BackendKind::Cpu}},
        .display = words.contains("raster") ? DisplayPath::Raster : DisplayPath::Auto};
    if (onCuda)
        demandCuda(0);
    if (words.contains("long")) {
        timePlayback(options, 10000, 200);
        return 0;
    }
    if (words.contains("beside")) {
        timeBesideLargeFile(options, 16384);
        timeBesideLargeFile(options, 32768);
        return 0;
    }
    if (words.contains("kernel")) {
        timeKernel(options, {1920, 1080});
        timeKernel(options, {7680, 4320});
        return 0;
    }
    timeNextImage(options);
    timePlayback(options, 48, 480);
    timeFolder(options, 10);
    timeFolder(options, 10000);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
