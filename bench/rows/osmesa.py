"""Times frames with 4x anti-aliasing on Mesa's llvmpipe.

usage: osmesa.py LIBRARY FOLDER

FOLDER holds job.json, vertices and indices, as llvmpipe.js writes them. This writes the picture there as pixels,
bottom row first, and prints Mesa's version and each frame's milliseconds as JSON.
"""
import json
import sys
import time
from ctypes import CDLL, byref, c_char_p, c_float, c_int, c_ssize_t, c_void_p, create_string_buffer
from pathlib import Path

RGBA, RGBA8, DEPTH24, UNSIGNED_BYTE, UNSIGNED_INT, FLOAT = 0x1908, 0x8058, 0x81A6, 0x1401, 0x1405, 0x1406
FRAMEBUFFER, DRAW_FRAMEBUFFER, RENDERBUFFER = 0x8D40, 0x8CA9, 0x8D41
COLOR_ATTACHMENT, DEPTH_ATTACHMENT, COLOR_BIT, DEPTH_BIT = 0x8CE0, 0x8D00, 0x4000, 0x100
ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW = 0x8892, 0x8893, 0x88E4
VERTEX_SHADER, FRAGMENT_SHADER = 0x8B31, 0x8B30
DEPTH_TEST, CULL_FACE, TRIANGLES, NEAREST, VERSION = 0xB71, 0xB44, 4, 0x2600, 0x1F02
SAMPLES = 4
VECTOR_BYTES = 12

gl = CDLL(sys.argv[1])
gl.OSMesaCreateContext.restype = c_void_p
gl.glGetString.restype = c_char_p
folder = Path(sys.argv[2])
job = json.loads((folder / "job.json").read_text())
width, height = job["size"]


def generate(function):
    name = c_int()
    function(1, byref(name))
    return name


def create_framebuffer():
    framebuffer = generate(gl.glGenFramebuffers)
    gl.glBindFramebuffer(FRAMEBUFFER, framebuffer)
    for attachment, layout in {COLOR_ATTACHMENT: RGBA8, DEPTH_ATTACHMENT: DEPTH24}.items():
        storage = generate(gl.glGenRenderbuffers)
        gl.glBindRenderbuffer(RENDERBUFFER, storage)
        gl.glRenderbufferStorageMultisample(RENDERBUFFER, SAMPLES, layout, width, height)
        gl.glFramebufferRenderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, storage)
    return framebuffer


def use_program():
    program = gl.glCreateProgram()
    for stage, key in {VERTEX_SHADER: "vertexShader", FRAGMENT_SHADER: "fragmentShader"}.items():
        shader = gl.glCreateShader(stage)
        gl.glShaderSource(shader, 1, byref(c_char_p(job[key].encode())), None)
        gl.glCompileShader(shader)
        gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    gl.glUseProgram(program)
    return program


def set_uniform(program, name, numbers):
    place = gl.glGetUniformLocation(program, name.encode())
    gl.glUniform4fv(place, len(numbers) // 4, (c_float * len(numbers))(*numbers))


def upload_mesh():
    for target, name in {ARRAY_BUFFER: "vertices", ELEMENT_ARRAY_BUFFER: "indices"}.items():
        data = (folder / name).read_bytes()
        gl.glBindBuffer(target, generate(gl.glGenBuffers))
        gl.glBufferData(target, c_ssize_t(len(data)), data, STATIC_DRAW)
    for attribute in range(2):
        gl.glEnableVertexAttribArray(attribute)
        gl.glVertexAttribPointer(attribute, 3, FLOAT, False, 2 * VECTOR_BYTES, c_void_p(attribute * VECTOR_BYTES))


def time_frame(framebuffer, program):
    start = time.perf_counter()
    gl.glBindFramebuffer(FRAMEBUFFER, framebuffer)
    gl.glClear(COLOR_BIT | DEPTH_BIT)
    for draw in job["draws"]:
        set_uniform(program, "diffuse", [*draw["color"], 1])
        gl.glDrawElements(TRIANGLES, draw["count"], UNSIGNED_INT, c_void_p(4 * draw["first"]))
    gl.glBindFramebuffer(DRAW_FRAMEBUFFER, 0)
    gl.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, COLOR_BIT, NEAREST)
    gl.glFinish()
    return 1000 * (time.perf_counter() - start)


def main():
    pixels = create_string_buffer(4 * width * height)
    context = c_void_p(gl.OSMesaCreateContext(RGBA, None))
    gl.OSMesaMakeCurrent(context, pixels, UNSIGNED_BYTE, width, height)
    framebuffer, program = create_framebuffer(), use_program()
    for name, numbers in job["uniforms"].items():
        set_uniform(program, name, numbers)
    upload_mesh()
    gl.glEnable(DEPTH_TEST)
    gl.glEnable(CULL_FACE)

    time_frame(framebuffer, program)
    times, timed = [], job["timed"]
    while not times or (len(times) < timed["most"] and sum(times) < timed["ms"]):
        times.append(time_frame(framebuffer, program))
    if gl.glGetError():
        sys.exit("OpenGL reported an error")
    (folder / "pixels").write_bytes(pixels.raw)
    print(json.dumps({"version": gl.glGetString(VERSION).decode().split("Mesa ")[1], "times": times}))
    gl.OSMesaDestroyContext(context)


main()
