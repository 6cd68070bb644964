; Installs Tapdeck for one user, with no administrator's rights. for_windows.py gives the definitions.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tapdeck"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "$INSTDIR\tapdeckw.exe"

Name "Tapdeck"
OutFile "${OUTPUT}"
; The user's data is in $LOCALAPPDATA\Tapdeck, which nothing here touches.
InstallDir "$LOCALAPPDATA\Programs\Tapdeck"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "SimpChinese"

LangString StillOpen ${LANG_ENGLISH} "Tapdeck is running. Close it, and then try again."
LangString StillOpen ${LANG_SIMPCHINESE} "Tapdeck 正在运行。请先关闭它，然后重试。"
LangString OnPath ${LANG_ENGLISH} "Put the tapdeck command on the PATH"
LangString OnPath ${LANG_SIMPCHINESE} "将 tapdeck 命令加入 PATH"
LangString PathFailed ${LANG_ENGLISH} "The PATH could not be changed. Add $INSTDIR to it yourself."
LangString PathFailed ${LANG_SIMPCHINESE} "无法修改 PATH。请自行将 $INSTDIR 加入其中。"

; See user_path.py. It leaves the exit code in $0.
!macro EditPath FLAG
  StrCpy $0 1
  ExecWait '"$INSTDIR\tapdeckw.exe" ${FLAG}' $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

; Windows will not open a running program for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only our own files, by name, since /D= can choose a folder that holds others.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "tapdeck.exe"
  !insertmacro WaitUntilClosed "tapdeckw.exe"
  ${If} ${FileExists} "$INSTDIR\tapdeck.exe"
    ; adb's server outlives Tapdeck and locks its file. It is stopped only if it runs from our copy.
    StrCpy $1 "$INSTDIR\_internal\adbutils\binaries\adb.exe"
    ${If} ${FileExists} "$1"
      ClearErrors
      Delete "$1"
      ${If} ${Errors}
        nsExec::Exec /TIMEOUT=10000 '"$1" kill-server'
        Pop $0
        Sleep 1000
      ${EndIf}
    ${EndIf}
    RMDir /r "$INSTDIR\_internal"
    Delete "$INSTDIR\tapdeck.exe"
    Delete "$INSTDIR\tapdeckw.exe"
  ${EndIf}
!macroend

Section "Tapdeck"
  SectionIn RO
  ; An older release's libraries must not be mixed with these.
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ; A shortcut starts in the output folder, and adb's server would then keep ours from being removed.
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\Tapdeck.lnk" "$INSTDIR\tapdeckw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "Tapdeck"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "$INSTDIR\tapdeckw.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section "$(OnPath)" PathSection
  !insertmacro EditPath --add-to-path
  ${If} $0 != 0
    MessageBox MB_OK|MB_ICONEXCLAMATION "$(PathFailed)" /SD IDOK
    SetErrorLevel 2
  ${EndIf}
SectionEnd

; A silent install asks nobody, so it changes the PATH only with /PATH.
Function .onInit
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/PATH" $1
  ${If} ${Errors}
  ${AndIf} ${Silent}
    SectionSetFlags ${PathSection} 0
  ${EndIf}
FunctionEnd

Section "Uninstall"
  !insertmacro WaitUntilClosed "tapdeck.exe"
  !insertmacro WaitUntilClosed "tapdeckw.exe"
  !insertmacro EditPath --remove-from-path
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Tapdeck.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
