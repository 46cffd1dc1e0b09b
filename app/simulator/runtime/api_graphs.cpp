// Graphs, made by capturing streams. Their work runs in the order in which it was enqueued.
#include <algorithm>

#include "simulator/runtime/runtime.hpp"

namespace warplens::sim {
namespace {

const Work& work_of(cudaGraphNode_t node) {
  require(node != nullptr);
  return *reinterpret_cast<const Work*>(node);
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode /*mode*/) {
  return call([&](Runtime& runtime) {
    require(handle != nullptr && handle != cudaStreamLegacy, cudaErrorStreamCaptureUnsupported);
    Stream& stream = runtime.stream(handle);
    require(stream.capture.expired(), cudaErrorIllegalState);
    stream.capture = stream.owned_capture = std::make_shared<Graph>();
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return call_regardless([&](Runtime& runtime) {
    Stream& stream = runtime.stream(handle);
    require(!stream.capture.expired(), cudaErrorIllegalState);
    const std::shared_ptr<Graph> captured = std::move(stream.owned_capture);
    require(captured != nullptr, cudaErrorStreamCaptureUnmatched);
    answer(graph) = runtime.graphs.add(std::move(*captured));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return call([&](Runtime& runtime) {
    answer(status) = runtime.stream(stream).capture.expired() ? cudaStreamCaptureStatusNone
                                                              : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call_regardless([&](Runtime& runtime) { runtime.graphs.destroy(graph); });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t handle, cudaGraphNode_t* nodes, size_t* count) {
  return call([&](Runtime& runtime) {
    Graph& graph = runtime.graphs[handle];
    const size_t room = nodes == nullptr ? 0 : answer(count);
    for (size_t i = 0; i < room; ++i)
      nodes[i] = i < graph.size() ? reinterpret_cast<cudaGraphNode_t>(&graph[i]) : nullptr;
    answer(count) = nodes == nullptr ? graph.size() : std::min(room, graph.size());
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return call([&](Runtime&) { answer(type) = work_of(node).type; });
}

/// Without the kernel's arguments.
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return call([&](Runtime&) {
    require(work_of(node).type == cudaGraphNodeTypeKernel);
    answer(parameters) = work_of(node).kernel;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return call(
      [&](Runtime& runtime) { answer(ready) = runtime.ready_graphs.add(runtime.graphs[graph]); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
  return call([&](Runtime& runtime) {
    for (const Work& work : runtime.ready_graphs[ready]) runtime.enqueue(stream, work);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
  return call_regardless([&](Runtime& runtime) { runtime.ready_graphs.destroy(ready); });
}
}

}  // namespace warplens::sim
