# Builds the examples against an installed Brume.
cmake_minimum_required(VERSION 3.13)
project(brume-examples C)

find_package(brume 0.1 REQUIRED COMPONENTS io)

add_executable(fog_buffers fog_buffers.c)
target_link_libraries(fog_buffers brume::brume)

add_executable(render_scene render_scene.c)
target_link_libraries(render_scene brume::io)
