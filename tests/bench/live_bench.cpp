// Times live images in the real window: texelview-live-bench cpu|cuda [many]
#ifdef TEXELVIEW_HAS_CUDA
#include <cuda_runtime.h>
#endif

#include "app/driver.h"
#include "app/tev_sender.h"
#include "bench/suite.h"

#include <texelview.h>

#include <QProcess>

#include <thread>

using namespace texelview;

namespace {

constexpr texel::Size size = bench::size4k;
constexpr int rounds = 31;

/// The same clock in every process.
double now() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

double residentMegabytes() {
    QFile pages("/proc/self/statm");
    return pages.open(QIODevice::ReadOnly) ? pages.readAll().split(' ').value(1).toDouble() * 4096 / 1e6 : 0;
}

/// A process of its own, which sends once for each line on stdin, and prints when the call began and ended.
void send(const QString& way, int port) {
    std::vector<float> frame(size.pixels() * 4, 0.5F);
    const auto featureMap = [](const float* values) {
        return client::Pixels(values, 64, 64, 1).stackOf(256);
    };
    if (way.endsWith("mosaic"))
        std::ranges::generate(frame,
                              [i = 0]() mutable { return ++i / 4096 == 37 ? 0 : std::sin(float(i % 9973)); });
    const client::Pixels whole(frame.data(), size.width, size.height, 4);
    const client::Pixels tile(frame.data(), 128, 128, 4);
    client::Viewer viewer;
    const TevSender tev(port);
    std::function<void()> call = [&] { viewer.show("frame", whole, client::Values::Linear); };
    if (way == "mosaic")
        call = [&] { viewer.show("frame", featureMap(frame.data())); };
    if (way == "tile")
        call = [&] { viewer.update("frame", tile, 512, 512); };
    if (way == "flood")
        call = [&] {
            const auto start = std::chrono::steady_clock::now();
            for (int i = 0; i < 250; ++i) {
                viewer.update("frame", tile, i * 13, i * 7);
                std::this_thread::sleep_until(start + std::chrono::milliseconds(i + 1));
            }
        };
    if (way == "tev") {
        call = [&,
                message = QByteArray(TevBytes::about(6, "frame")
                                         .add(4)
                                         .text({"R", "G", "B", "A"})
                                         .add(0, 0, size.width, size.height, 0L, 1L, 2L, 3L, 4L, 4L, 4L, 4L)
                                         .floats(frame))] { tev.send(message); };
        tev.send(TevBytes::create("frame", size.width, size.height, {"R", "G", "B", "A"}));
    }
#ifdef TEXELVIEW_HAS_CUDA
    client::CudaViewer fromGpu;
    if (float* memory = nullptr;
        way.startsWith("device") && cudaMalloc(&memory, frame.size() * 4) == cudaSuccess) {
        cudaMemcpy(memory, frame.data(), frame.size() * 4, cudaMemcpyDefault);
        call = [&, memory] {
            for (int i = 0; i < (way == "device" ? 1 : 100); ++i)
                fromGpu.showOnDevice("frame", {memory, size.width, size.height, 4}, nullptr,
                                     client::Values::Linear);
        };
        if (way == "device mosaic")
            call = [&, memory] { fromGpu.showOnDevice("frame", featureMap(memory), nullptr); };
    }
#endif
    while (std::getchar() != EOF) {
        const double start = now();
        call();
        std::printf("%f %f\n", start, now());
        std::fflush(stdout);
    }
}

void watch(Driver& user, const QString& way) {
    user.workspace().viewModel.set(&ViewState::stack,
                                   way.endsWith("mosaic") ? StackView::Mosaic : StackView::Frame);
    QProcess sender;
    sender.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    sender.start(QCoreApplication::applicationFilePath(),
                 {"send", way, QString::number(user.window.live().server()->tcp()->port)});
    QTest::qWait(700);
    QEventLoop loop;
    double shown = 0;
    // A mosaic is redrawn as it was until the new one is made.
    texel::Surface lastSheet;
    double lastTick = 0;
    double longestPause = 0;
    QTimer ticks;
    QObject::connect(&user.window.view(), &ImageView::frameShown, &loop, [&] {
        const auto panes = user.scene().panes;
        if (!way.endsWith("mosaic") ||
            (!panes.empty() && panes[0].content.mosaic &&
             panes[0].content.picture.surface != std::exchange(lastSheet, panes[0].content.picture.surface)))
            shown = now();
    });
    QObject::connect(&ticks, &QTimer::timeout, &loop, [&] {
        longestPause = std::max(longestPause, now() - std::exchange(lastTick, now()));
        if (sender.canReadLine() && shown > 0 && !user.window.work().isRunning())
            loop.quit();
    });
    ticks.start(1);
    std::vector<double> held;
    std::vector<double> untilShown;
    double early = 0;
    for (int round = 0; round < rounds; ++round) {
        QTest::qWait(way == "flood" ? 0 : 100);
        shown = 0;
        lastTick = now();
        sender.write("\n");
        loop.exec();
        const QByteArrayList times = sender.readLine().trimmed().split(' ');
        held.push_back(times[1].toDouble() - times[0].toDouble());
        untilShown.push_back(shown - times[0].toDouble());
        if (round == 3)
            std::tie(early, longestPause) = std::pair(residentMegabytes(), 0.0);
    }
    std::printf("%-13s sender held %8.2f ms, frame ready after %8.2f ms, longest pause %6.1f ms, %5.0f MB "
                "then %5.0f MB\n",
                qPrintable(way), median(held), median(untilShown), longestPause, early, residentMegabytes());
    sender.closeWriteChannel();
    sender.waitForFinished();
}

/// Each has a name of its own.
void timeManyImages(const MainWindow::Options& options, int count) {
    Driver user(options);
    user.window.live().listen({});
    if (!user.open({}))
        throw std::runtime_error("the window does not settle");
    const double start = now();
    const std::jthread sender([count] {
        const std::vector<float> pixels(std::size_t{64} * 64 * 4, 0.5F);
        client::Viewer viewer;
        for (int i = 0; i < count; ++i)
            viewer.show("image " + std::to_string(i), {pixels.data(), 64, 64, 4}, client::Values::Linear);
    });
    while (user.workspace().images.count() < count || user.window.work().isRunning())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    std::printf("%3d small images shown after %6.0f ms\n", count, now() - start);
}

} // namespace

int main(int argc, char** argv) try {
    const QStringList words(argv + 1, argv + argc);
    if (words.value(0) == "send") {
        send(words.at(1), words.at(2).toInt());
        return 0;
    }
    const Desktop desktop;
    const bool onCuda = words.contains("cuda");
    const MainWindow::Options options{
        .settings = {.backend = {onCuda ? BackendKind::Cuda : BackendKind::Cpu}}};
    if (words.contains("many")) {
        for (const int count : {25, 150, 250})
            timeManyImages(options, count);
        return 0;
    }
    Driver user(options);
    user.window.resize(1920, 1080);
    user.window.live().listen(TcpAddress{});
    if (!user.open({}))
        return 1;
    for (const QString way :
         {"device", "device x 100", "host", "tile", "flood", "tev", "device mosaic", "mosaic"})
        if (onCuda || !way.startsWith("device"))
            watch(user, way);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
